# Each NAME.c here is the target fuzz_NAME. scripts/fuzz.sh builds and runs them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name "${source}" NAME_WE)
  add_executable(fuzz_${name} "${source}" support/mutator.c)
  target_link_libraries(fuzz_${name} PRIVATE test_support)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
