@echo off
rem Runs Landfall from an unpacked archive. JAVA_OPTS go to the JVM.
setlocal
set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
"%java%" %JAVA_OPTS% -jar "%~dp0..\lib\quarkus-run.jar" %*
if %errorlevel% equ 9009 echo Landfall needs Java, version 17 or later. Install it, or set JAVA_HOME. 1>&2
exit /b %errorlevel%
