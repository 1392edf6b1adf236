"""A Spack recipe. It has not been run: only its syntax is checked.

Copy it to packages/tilestar/ of a Spack repository, then run `spack dev-build tilestar@1.0.0` in
the unpacked source.
"""
from spack.package import depends_on, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Tilestar(CMakePackage):
    """Optimal sliding-tile solver and dataset generator for clusters."""

    has_code = True
    manual_download = True

    version("1.0.0")

    variant("program", default=True, description="Build the program, which needs MPI and HDF5")

    depends_on("c", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("zlib-api")
    depends_on("mpi@3:", when="+program")
    depends_on("hdf5@1.10.3:", when="+program")
    depends_on("jansson@2.13:", when="+program")

    def cmake_args(self) -> list[str]:
        return [self.define("BUILD_TESTING", False),
                self.define_from_variant("TILESTAR_PROGRAM", "program")]
