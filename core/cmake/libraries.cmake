# The native libraries, llmweave::static and llmweave::shared, and what `cmake --install` installs.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set_target_properties(llmweave_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# For pthread_once in json/tree.c. This is a plain flag, or nothing where libc has the functions.
find_package(Threads REQUIRED)
target_link_libraries(llmweave_objects PUBLIC ${CMAKE_THREAD_LIBS_INIT})

foreach(kind static shared)
  string(TOUPPER ${kind} type)
  add_library(llmweave_${kind} ${type} $<TARGET_OBJECTS:llmweave_objects>)
  add_library(llmweave::${kind} ALIAS llmweave_${kind})
  set_target_properties(llmweave_${kind} PROPERTIES OUTPUT_NAME llmweave EXPORT_NAME ${kind})
  target_link_libraries(llmweave_${kind} PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  target_include_directories(llmweave_${kind} INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
endforeach()
# Before 1.0, a minor version may break the ABI.
set_target_properties(llmweave_shared PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

install(TARGETS llmweave_static llmweave_shared EXPORT llmweave)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/llmweave")
install(FILES "${PROJECT_BINARY_DIR}/LICENSE-cJSON" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/llmweave")

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/llmweave")
install(EXPORT llmweave FILE llmweave-config.cmake NAMESPACE llmweave:: DESTINATION "${package_dir}")
write_basic_package_version_file(llmweave-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/llmweave-config-version.cmake" DESTINATION "${package_dir}")

# Its paths are relative to itself, so that `cmake --install --prefix` and moving the folder work.
file(RELATIVE_PATH include_from_pc
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/llmweave.pc.in llmweave.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/llmweave.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
