/* Starts a command line in a console of its own, as a double click does, and ends with its exit code.
   Each letter on standard input is what a person does: r reads the window, e presses Enter, x closes it. */
#include <stdio.h>
#include <windows.h>

static PROCESS_INFORMATION program;

static HANDLE console(const char *side) {
  return CreateFileA(side, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
}

static DWORD WINAPI act(void *answers) {
  static char text[8000];
  DWORD count;
  for (int letter; (letter = getchar()) != EOF;) {
    if (letter == 'x') {
      /* Windows reports a closed window by running this routine in a new thread of the program. */
      FARPROC routine = GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
      CreateRemoteThread(program.hProcess, NULL, 0, (LPTHREAD_START_ROUTINE)routine, (void *)CTRL_CLOSE_EVENT, 0, NULL);
      continue;
    }
    FreeConsole();
    AttachConsole(program.dwProcessId);
    HANDLE side = console(letter == 'r' ? "CONOUT$" : "CONIN$");
    if (letter == 'r' && ReadConsoleOutputCharacterA(side, text, sizeof text, (COORD){0, 0}, &count)) {
      WriteFile(answers, text, count, &count, NULL);
    } else if (letter == 'e') {
      INPUT_RECORD key = {KEY_EVENT, {.KeyEvent = {TRUE, 1, VK_RETURN, 0, {'\r'}, 0}}};
      WriteConsoleInputW(side, &key, 1, &count);
    }
    CloseHandle(side);
    FreeConsole();
  }
  /* The test has gone. */
  return TerminateProcess(program.hProcess, 1);
}

int main(int count, char **words) {
  STARTUPINFOA start = {.cb = sizeof start};
  DWORD code;
  if (count != 2 || !CreateProcessA(NULL, words[1], NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, NULL, &start, &program))
    return 99;
  CreateThread(NULL, 0, act, GetStdHandle(STD_OUTPUT_HANDLE), 0, NULL);
  WaitForSingleObject(program.hProcess, INFINITE);
  GetExitCodeProcess(program.hProcess, &code);
  TerminateProcess(GetCurrentProcess(), code);
}
