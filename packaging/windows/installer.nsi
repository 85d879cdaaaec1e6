; Installs Busbar for the current user. make-packages defines VERSION, FILES, REMOVE_FILES, KILOBYTES and OUTPUT.
; Options: /S (silent), /PATH (add to the PATH), /D=FOLDER (last, and without quotes).
Target amd64-unicode
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

!include FileFunc.nsh
!include MUI2.nsh
!include user-path.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Busbar"
!define EXPLORER "$INSTDIR\bin\busbar-explorer.exe"
!define SHORTCUT "$SMPROGRAMS\Busbar.lnk"

Name Busbar
BrandingText "Busbar ${VERSION}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Busbar"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Busbar
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileDescription "Busbar Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "See TERMS.txt"

!define MUI_ICON busbar.ico
!define MUI_UNICON busbar.ico
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_FINISHPAGE_RUN "${EXPLORER}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Busbar will be removed. Your entities, messages and keys stay in $LOCALAPPDATA\busbar."
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running. Going on would leave half an installation.
!macro RequireClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${PROGRAM} is running. Close it first." \
                /SD IDCANCEL IDRETRY`
            Abort "Busbar is still running."
        ${EndIf}
    ${Loop}
!macroend

!macro RequireBothClosed FOLDER
    !insertmacro RequireClosed "${FOLDER}\bin\busbar.exe"
    !insertmacro RequireClosed "${FOLDER}\bin\busbar-explorer.exe"
!macroend

Section "Busbar: the explorer and the command line"
    SectionIn RO

    ; Only an earlier version's own uninstaller knows its files. With _?= it runs in place and can be waited for.
    ReadRegStr $R0 HKCU "${UNINSTALL_KEY}" InstallLocation
    ${If} $R0 != ""
    ${AndIf} ${FileExists} "$R0\uninstall.exe"
        !insertmacro RequireBothClosed $R0
        ExecWait '"$R0\uninstall.exe" /S _?=$R0'
        Delete "$R0\uninstall.exe"
        RMDir $R0
    ${EndIf}

    SetOutPath $INSTDIR
    File /r "${FILES}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut /NoWorkingDir "${SHORTCUT}" "${EXPLORER}"

    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Busbar
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${EXPLORER}"
    WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section /o "Add the busbar command to my PATH" PathSection
    !insertmacro EditUserPath add
    WriteRegDWORD HKCU "${UNINSTALL_KEY}" OnPath 1
SectionEnd

Function .onInit
    ReadRegDWORD $0 HKCU "${UNINSTALL_KEY}" OnPath
    ${GetParameters} $1
    ClearErrors
    ${GetOptions} $1 /PATH $2
    ${IfNot} ${Errors}
    ${OrIf} $0 = 1
        !insertmacro SelectSection ${PathSection}
    ${EndIf}
FunctionEnd

Section Uninstall
    !insertmacro RequireBothClosed $INSTDIR
    ReadRegDWORD $0 HKCU "${UNINSTALL_KEY}" OnPath
    ${If} $0 = 1
        !insertmacro EditUserPath remove
    ${EndIf}
    Delete "${SHORTCUT}"
    !include "${REMOVE_FILES}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir $INSTDIR
    DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
