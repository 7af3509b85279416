@echo off
rem start hook AGENT, or start mcp. See the script beside this one.
setlocal DisableDelayedExpansion
set "SURF_HERE=%~dp0"
set "SURF_PLUGIN=%~dp0.."
if not defined SURF_HOME set "SURF_HOME=%USERPROFILE%\.context-surf"
if not exist "%SURF_HOME%\plugin" goto package
if not exist "%SURF_HOME%\bin\surf-%1.cmd" goto package
call "%SURF_HOME%\bin\surf-%1.cmd" %2
exit /b %errorlevel%

:package
rem A bare name would be looked for in the current folder first, which is a repository's.
for %%f in (node.exe) do set "SURF_NODE=%%~$PATH:f"
for %%f in (surf.cmd) do set "SURF_NPM=%%~$PATH:f"
set "SURF_BUNDLE=%SURF_PLUGIN%\..\dist\%1\main.js"
if not exist "%SURF_BUNDLE%" if defined SURF_NPM set "SURF_BUNDLE=%SURF_NPM%\..\node_modules\context-surf\dist\%1\main.js"
if not exist "%SURF_BUNDLE%" goto missing
if not defined SURF_NODE goto missing
"%SURF_NODE%" "%SURF_BUNDLE%" %2
exit /b %errorlevel%

:missing
if "%1"=="hook" exit /b 0
echo Context Surf was not found. Run "surf plugin", or open the editor that has its extension. 1>&2
exit /b 127
