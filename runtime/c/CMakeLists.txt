# The targets prose::prose (static) and prose::shared. Both are built by Cargo: optimised, unless the build is Debug.
cmake_minimum_required(VERSION 3.20)
project(prose C)

find_program(CARGO cargo REQUIRED HINTS "$ENV{HOME}/.cargo/bin")
find_package(Threads REQUIRED)
set(PROSE_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds the Prose runtime")

if(CMAKE_BUILD_TYPE STREQUAL Debug)
  set(profile dev)
  set(built "${PROSE_CARGO_DIR}/debug")
else()
  set(profile release)
  set(built "${PROSE_CARGO_DIR}/release")
endif()
set(static "${built}/${CMAKE_STATIC_LIBRARY_PREFIX}prose_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(shared "${built}/${CMAKE_SHARED_LIBRARY_PREFIX}prose_c${CMAKE_SHARED_LIBRARY_SUFFIX}")

add_custom_target(prose_cargo
  COMMAND "${CARGO}" build --locked --package prose-c --profile ${profile} --target-dir "${PROSE_CARGO_DIR}"
  BYPRODUCTS "${static}" "${shared}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  USES_TERMINAL)

add_library(prose::prose STATIC IMPORTED GLOBAL)
add_library(prose::shared SHARED IMPORTED GLOBAL)
set_target_properties(prose::prose PROPERTIES IMPORTED_LOCATION "${static}")
set_target_properties(prose::shared PROPERTIES
  IMPORTED_LOCATION "${shared}" IMPORTED_IMPLIB "${shared}.lib" IMPORTED_NO_SONAME TRUE)
target_link_libraries(prose::prose INTERFACE
  Threads::Threads ${CMAKE_DL_LIBS} "$<IF:$<PLATFORM_ID:Windows>,ntdll;userenv;ws2_32,m>")
foreach(target prose::prose prose::shared)
  target_include_directories(${target} INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}/include")
  add_dependencies(${target} prose_cargo)
endforeach()
