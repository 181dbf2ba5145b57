name: hivemend
channels: [conda-forge]
dependencies:
  # Compiler and build
  - gxx_linux-64=15.3.0
  - sysroot_linux-64=2.17
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - mold=2.40.4
  # Libraries
  - libarrow=25.0.0
  - libparquet=25.0.0
  - orc=2.3.1
  - libsqlite=3.54.1
  - libiconv=1.18
  - libutf8proc=2.11.3
  - re2=2025.11.05
  - xxhash=0.8.3
  - libdeflate=1.26
  - lz4-c=1.10.0
  - snappy=1.2.2
  - zstd=1.5.7
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - fmt=12.1.0
  - tzdata=2026c
  - pugixml=1.15
  - tomlplusplus=3.3.0
  - cereal=1.3.2
  - libtree-sitter=0.26.9
  - pip  # With setuptools, it fetches tools/grammars.txt.
  - setuptools
  # Clients of servers
  - libthrift=0.22.0
  - thrift-compiler=0.22.0
  - libboost-headers=1.91.0  # Thrift's headers need them.
  - mariadb-connector-c=3.4.8
  - libpq=18.6
  - libcurl=8.23.0
  - aws-sdk-cpp=1.11.833
  - krb5=1.22.2
  - openssl=3.6
  # Lint
  - clang-tools=22.1.0
  - clang-22=22.1.5
  - ruff=0.16.9
  - mypy=1.20.0
  # Tests and benchmarks
  - gtest=1.17.0
  - python=3.12
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - pyarrow-core=25.0.0
  - fastavro=1.12.1
  - jsonschema=4.26.0
  - junitparser=4.0.2
  - selenium=4.51.0
  - sqlglot=28.10.1
  - micromamba=2.9.0  # The lab installs its engines with it.
