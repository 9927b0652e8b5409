<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to the formatter. These rules are about meaning. -->
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <property name="fileExtensions" value="java"/>
  <module name="FileLength">
    <property name="max" value="500"/>
  </module>
  <module name="RegexpMultiline">
    <property name="format" value="assertThatThrownBy\((?:(?!Message|;\n\s*\n|;\n    \})[\s\S])*?\.isInstanceOf\(\w+\.class\);"/>
    <property name="message" value="Assert on the message too: it is what users see."/>
  </module>
  <module name="SuppressionSingleFilter">
    <!-- These are handed JDBC's old types, and guard against what is wrong with them, or only name them. -->
    <property name="checks" value="IllegalImport"/>
    <property name="files" value="GenericRows|PageBodies|ExactRowMapper|NativeImage"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="OneTopLevelClass"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="StringLiteralEquality"/>
    <module name="ConstantName"/>
    <module name="MethodName"/>
    <module name="TypeName"/>
    <module name="MethodLength">
      <property name="max" value="90"/>
    </module>
    <module name="IllegalImport">
      <!-- These pass through the JVM's time zone and the Julian calendar, which alters values. -->
      <property name="illegalClasses" value="java.sql.Timestamp, java.sql.Time, java.sql.Date, java.util.Date"/>
    </module>
  </module>
</module>
