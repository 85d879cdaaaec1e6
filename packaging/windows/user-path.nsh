; Adds $INSTDIR\bin to the user's PATH, or takes it out.
; NSIS cuts its strings off at 1,024 characters, which would destroy a long PATH, so the value stays in a buffer.
!include LogicLib.nsh
!include WinMessages.nsh

!define PATH_BUFFER_BYTES 140000
!define PATH_MAX_BYTES 131072
!define CURRENT_USER_KEY -2147483647 ; HKEY_CURRENT_USER
!define READ_UNEXPANDED_TEXT 0x10000006 ; RRF_NOEXPAND | RRF_RT_REG_SZ | RRF_RT_REG_EXPAND_SZ
!define EXPANDABLE_TEXT 2 ; REG_EXPAND_SZ
!define NO_SUCH_VALUE 2 ; ERROR_FILE_NOT_FOUND

; ACTION is add or remove. Uses $0 to $5.
!macro EditUserPath ACTION
    ; The buffer at $0 holds ";PATH;", so that every entry lies between semicolons. PATH itself starts at $1.
    System::Alloc ${PATH_BUFFER_BYTES}
    Pop $0
    IntPtrOp $1 $0 + 2
    System::Call 'kernel32::lstrcpyW(p r0, w ";")'
    System::Call 'advapi32::RegGetValueW(p ${CURRENT_USER_KEY}, w "Environment", w "Path", i ${READ_UNEXPANDED_TEXT}, \
        p 0, p r1, *i ${PATH_MAX_BYTES}) i .r2'
    ${If} $2 = 0
    ${OrIf} $2 = ${NO_SUCH_VALUE}
        System::Call 'kernel32::lstrlenW(p r1) i .r2'
        ${If} $2 > 0
            System::Call 'kernel32::lstrcatW(p r0, w ";")'
        ${EndIf}
        StrCpy $3 "$INSTDIR\bin;"
        StrCpy $4 ";$3"
        System::Call 'shlwapi::StrStrIW(p r0, w r4) p .r4'
        !if ${ACTION} == add
            ${If} $4 P= 0
                System::Call 'kernel32::lstrcatW(p r0, w r3)'
                !insertmacro WriteUserPath
            ${EndIf}
        !else
            ${If} $4 P<> 0
                ; Moves what follows the entry over it.
                StrLen $3 $3
                IntOp $3 $3 * 2
                IntPtrOp $5 $4 + $3
                System::Call 'kernel32::lstrlenW(p r5) i .r2'
                IntOp $2 $2 + 1
                IntOp $2 $2 * 2
                System::Call 'kernel32::RtlMoveMemory(p r4, p r5, p r2)'
                !insertmacro WriteUserPath
            ${EndIf}
        !endif
    ${Else}
        MessageBox MB_ICONEXCLAMATION "Your PATH could not be read (error $2), so it was left as it is." /SD IDOK
    ${EndIf}
    System::Free $0
!macroend

; Stores the text at $1 without its closing semicolon.
!macro WriteUserPath
    System::Call 'kernel32::lstrlenW(p r1) i .r2'
    ${If} $2 = 0
        DeleteRegValue HKCU Environment Path
    ${Else}
        IntOp $2 $2 * 2
        IntPtrOp $3 $0 + $2
        System::Call '*$3(&i2 0)'
        System::Call 'advapi32::RegSetKeyValueW(p ${CURRENT_USER_KEY}, w "Environment", w "Path", i ${EXPANDABLE_TEXT}, \
            p r1, i r2)'
    ${EndIf}
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
!macroend
