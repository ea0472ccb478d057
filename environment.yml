# Everything that minolab builds with, without root:
#   conda env create -f environment.yml && conda activate minolab && ./run test
name: minolab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake
  - make
  - pkg-config
  - benchmark
  - catch2
  - cli11
  - fmt
  - libboost-devel
  - libxcb
  - libxkbcommon
  - mpich
  - ncurses
  - nlohmann_json
  - python
  - tbb-devel >=2021.8
  - tomlplusplus
  - xcb-util-keysyms
  - xsimd
