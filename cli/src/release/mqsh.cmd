@echo off
rem Starts mqsh on Windows, with JAVA_HOME or else the java on the PATH, and the JVM options in MQSH_JAVA_OPTS.
setlocal
set "MQSH_JAVA=java"
if defined JAVA_HOME set "MQSH_JAVA=%JAVA_HOME%\bin\java"
"%MQSH_JAVA%" -Xlog:disable -XX:+UseSerialGC -Dsun.misc.unsafe.memory.access=allow %MQSH_JAVA_OPTS% -jar "%~dp0..\mqsh.jar" %*
exit /b %ERRORLEVEL%
