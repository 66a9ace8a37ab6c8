# A project of your own. It uses an installed HaloBlock or, given -DHALOBLOCK_URL=<git URL>, builds one.
cmake_minimum_required(VERSION 3.21)
project(Heat LANGUAGES C)

if(HALOBLOCK_URL)
  include(FetchContent)
  FetchContent_Declare(HaloBlock GIT_REPOSITORY "${HALOBLOCK_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(HaloBlock)
else()
  find_package(HaloBlock 0.1 REQUIRED)
endif()

add_executable(heat heat.c)
target_link_libraries(heat PRIVATE HaloBlock::haloblock m)
