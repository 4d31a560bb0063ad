"""What a compute module asks of a Vulkan device."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.dialects import spirv
from brogue.dialects.spirv.target import update_vce

# Where an op leaves a choice, the first of these that will do is taken.
_CAPABILITIES: Final = """Shader Int8 Int16 Int64 Float16 Float64 StorageBuffer8BitAccess StorageBuffer16BitAccess
SignedZeroInfNanPreserve AtomicFloat32AddEXT GroupNonUniformVote GroupNonUniformArithmetic GroupNonUniformBallot
GroupNonUniformShuffle GroupNonUniformShuffleRelative GroupNonUniformQuad""".split()
_EXTENSIONS: Final = """SPV_KHR_storage_buffer_storage_class SPV_KHR_8bit_storage SPV_KHR_16bit_storage
SPV_KHR_float_controls SPV_EXT_shader_atomic_float_add""".split()


def deduce_requirements(module: spirv.Module, latest: str, capabilities: Sequence[str] = ()) -> None:
    """Set the module's version, capabilities and extensions to those that its ops need, and `capabilities`."""
    module.set_attribute(
        "spirv.target_env", spirv.TargetEnvAttr(spirv.VerCapExtAttr(latest, _CAPABILITIES, _EXTENSIONS))
    )
    update_vce(module)
    module.set_attribute("spirv.target_env", None)
    found = module.vce_triple
    assert found is not None
    names = list(dict.fromkeys(["Shader", *found.capabilities, *capabilities]))
    version = max(found.version, "v1.3") if "GroupNonUniform" in capabilities else found.version
    module.vce_triple = spirv.VerCapExtAttr(version, names, found.extensions)
