cmake_minimum_required(VERSION 3.20)
project(game C CXX)

add_subdirectory(../../c prose)
find_package(CURL REQUIRED)
find_package(Threads REQUIRED)

add_executable(game game.cpp)
target_compile_features(game PRIVATE cxx_std_17)
target_link_libraries(game PRIVATE prose::prose CURL::libcurl Threads::Threads)
