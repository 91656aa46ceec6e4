@echo off
rem Runs the command. Honours JAVA_HOME and JAVA_OPTS.
setlocal DisableDelayedExpansion

set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME:"=%\bin\java.exe"
if not defined JAVA_HOME where /q java.exe || goto missing
if defined JAVA_HOME if not exist "%java%" goto missing

"%java%" --enable-native-access=ALL-UNNAMED -XX:-UsePerfData %JAVA_OPTS% -cp "%~dp0..\lib\*" org.ciranda.cli.Main %*
exit /b %errorlevel%

:missing
echo ciranda: cannot find "%java%": install Java, 17 or later, or set JAVA_HOME 1>&2
exit /b 1
