@echo off
rem start hook AGENT, or start mcp. See the script beside this one.
setlocal
set "SURF_PLUGIN=%~dp0.."
if not defined SURF_HOME set "SURF_HOME=%USERPROFILE%\.context-surf"
set "NoDefaultCurrentDirectoryInExePath=1"
if exist "%SURF_HOME%\plugin" (
  call "%SURF_HOME%\bin\surf-%1.cmd" %2
) else (
  node "%SURF_PLUGIN%\..\dist\%1\main.js" %2
)
if "%1"=="hook" exit /b 0
