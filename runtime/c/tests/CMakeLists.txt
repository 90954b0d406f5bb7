# The C API's test, against both libraries, and the C++ example.
cmake_minimum_required(VERSION 3.20)
project(prose_tests C CXX)
enable_testing()

add_compile_options(-Wall -Wextra -Wpedantic -Werror)
add_subdirectory(../../examples/cpp cpp)

foreach(library prose shared)
  add_executable(api_${library} api.c)
  set_target_properties(api_${library} PROPERTIES C_STANDARD 99)
  target_link_libraries(api_${library} PRIVATE prose::${library})
  add_test(NAME api_${library} COMMAND api_${library})
  set_tests_properties(api_${library} PROPERTIES TIMEOUT 300)
endforeach()
