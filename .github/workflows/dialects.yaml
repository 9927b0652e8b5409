# The dialect suite against the databases that the tests cannot start themselves.
name: Dialects
on:
  workflow_dispatch:
  schedule:
    - cron: "0 3 * * 1"
  pull_request:
    paths: ["src/main/java/dev/landfall/source/jdbc/**", "src/test/resources/types/**"]
permissions:
  contents: read
jobs:
  dialects:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    # The passwords guard throwaway containers that only this job can reach.
    services:
      sqlserver:
        image: mcr.microsoft.com/mssql/server:2022-latest
        env: {ACCEPT_EULA: "Y", MSSQL_SA_PASSWORD: Scratch-only-1}
        ports: ["127.0.0.1:1433:1433"]
        options: >-
          --health-cmd "/opt/mssql-tools18/bin/sqlcmd -C -U sa -P Scratch-only-1 -Q 'SELECT 1'"
          --health-interval 5s --health-retries 30
      oracle:
        image: gvenzl/oracle-free:23-slim-faststart
        env: {ORACLE_RANDOM_PASSWORD: "true", APP_USER: landfall, APP_USER_PASSWORD: scratchonly1}
        ports: ["127.0.0.1:1521:1521"]
        options: --health-cmd healthcheck.sh --health-interval 10s --health-retries 30
      mysql:
        image: mysql:8.4
        env: {MYSQL_ROOT_PASSWORD: scratchonly1, MYSQL_DATABASE: landfall}
        ports: ["127.0.0.1:3306:3306"]
        options: --health-cmd "mysqladmin ping -h 127.0.0.1" --health-interval 5s --health-retries 30
    env:
      LANDFALL_TEST_SQLSERVER_URL: jdbc:sqlserver://127.0.0.1;databaseName=landfall;trustServerCertificate=true
      LANDFALL_TEST_SQLSERVER_USER: sa
      LANDFALL_TEST_SQLSERVER_PASSWORD: Scratch-only-1
      LANDFALL_TEST_ORACLE_URL: jdbc:oracle:thin:@127.0.0.1:1521/FREEPDB1
      LANDFALL_TEST_ORACLE_USER: landfall
      LANDFALL_TEST_ORACLE_PASSWORD: scratchonly1
      LANDFALL_TEST_MYSQL_URL: jdbc:mysql://127.0.0.1/landfall?allowPublicKeyRetrieval=true
      LANDFALL_TEST_MYSQL_USER: root
      LANDFALL_TEST_MYSQL_PASSWORD: scratchonly1
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: 17, cache: maven}
      - name: Create the SQL Server database
        run: >-
          docker exec ${{ job.services.sqlserver.id }} /opt/mssql-tools18/bin/sqlcmd -b -C -U sa -P Scratch-only-1 -Q
          "CREATE DATABASE landfall; ALTER DATABASE landfall SET ALLOW_SNAPSHOT_ISOLATION ON;
          ALTER DATABASE landfall SET CHANGE_TRACKING = ON"
      - run: ./mvnw --batch-mode --no-transfer-progress -Dquick test -Dtest='HistoryTest,TypesTest,SqlServerTest'
