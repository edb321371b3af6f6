include_guard()

# Downloads a Python source distribution, once, and unpacks it as downloads/NAME-VERSION in the build
# folder. Sets `failure` to what pip said if that fails.
#
# pip does the download, so that the user's index, proxy, certificates and passwords all apply.
function(unpack_sdist name version sha256 failure)
  set(folder ${PROJECT_BINARY_DIR}/downloads)
  set(source ${folder}/${name}-${version})
  set(${failure} "" PARENT_SCOPE)
  if(EXISTS ${source}.unpacked)
    return()
  endif()
  find_package(Python QUIET COMPONENTS Interpreter)
  message(STATUS "Downloading ${name} ${version} with pip")
  file(WRITE ${source}.txt "${name}==${version} --hash=sha256:${sha256}\n")
  execute_process(
    COMMAND ${Python_EXECUTABLE} -m pip download --no-deps --no-binary ${name} --dest . -r ${source}.txt
    WORKING_DIRECTORY ${folder} RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(failed)
    set(${failure} "pip could not download ${name}:\n${said}" PARENT_SCOPE)
    return()
  endif()
  file(ARCHIVE_EXTRACT INPUT ${source}.tar.gz DESTINATION ${folder})
  file(TOUCH ${source}.unpacked)
endfunction()
