cmake_minimum_required(VERSION 3.21)
project(behaviors C)

set(SANDTABLE "" CACHE PATH "An unpacked release of Sandtable, or a checkout in which sandtable-capi is built")
set(folders "${CMAKE_CURRENT_SOURCE_DIR}/runtime" "${SANDTABLE}/c" "${SANDTABLE}/crates/capi/include" "${SANDTABLE}/target/release")
set(only NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_path(SANDTABLE_INCLUDE sandtable.h PATHS ${folders} ${only})
# MSVC's import library, then MinGW's, and then the static library of other systems.
find_file(SANDTABLE_LIBRARY NAMES sandtable_c.dll.lib libsandtable_c.dll.a libsandtable_c.a PATHS ${folders} ${only})
if(NOT SANDTABLE_INCLUDE OR NOT SANDTABLE_LIBRARY)
  message(FATAL_ERROR "The runtime was not found. Name an unpacked release: cmake -B build -DSANDTABLE=PATH/TO/sandtable")
endif()

if(WIN32)
  # The DLL suits any compiler and any choice of C runtime, which the static library does not.
  get_filename_component(folder "${SANDTABLE_LIBRARY}" DIRECTORY)
  add_library(sandtable SHARED IMPORTED GLOBAL)
  set_target_properties(sandtable PROPERTIES IMPORTED_IMPLIB "${SANDTABLE_LIBRARY}" IMPORTED_LOCATION "${folder}/sandtable_c.dll")
else()
  find_package(Threads REQUIRED)
  add_library(sandtable STATIC IMPORTED GLOBAL)
  set_target_properties(sandtable PROPERTIES IMPORTED_LOCATION "${SANDTABLE_LIBRARY}")
  target_link_libraries(sandtable INTERFACE Threads::Threads m ${CMAKE_DL_LIBS})
endif()
target_include_directories(sandtable INTERFACE "${SANDTABLE_INCLUDE}")
# MSVC would otherwise read the names in the sources in the system's code page.
target_compile_options(sandtable INTERFACE $<$<C_COMPILER_ID:MSVC>:/utf-8>)

# Link your game to this.
add_library(catalog OBJECT catalog.c)
target_include_directories(catalog PUBLIC .)
target_link_libraries(catalog PUBLIC sandtable)

add_executable(host host.c game.c)
target_link_libraries(host PRIVATE catalog)
add_executable(replay replay.c)
target_link_libraries(replay PRIVATE sandtable)
if(WIN32)
  add_custom_command(TARGET replay POST_BUILD
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different $<TARGET_FILE:sandtable> $<TARGET_FILE_DIR:replay> VERBATIM)
  add_dependencies(host replay)
endif()

enable_testing()
file(GLOB traces RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS traces/*.sandtrace)
add_test(NAME traces COMMAND replay library.json ${traces} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
