/* Wine 8 lacks this library, in which Rust's standard library finds random numbers. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
  return RtlGenRandom(bytes, (ULONG)count);
}
