# Written by `brogue tblgen --gen-python-stubs`. A module of the same name, beside it, makes these classes:
#
#     import brogue, brogue.ods
#     globals().update(brogue.ods.classes_of(*brogue.load("DIALECT.td")))

import typing

import brogue
import brogue.attributes
import brogue.declare
import brogue.types

class Abs(brogue.declare.Op):
    """The magnitude"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Acos(brogue.declare.Op):
    """The inverse cosine"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Acosh(brogue.declare.Op):
    """The inverse hyperbolic cosine"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ArgMax(brogue.declare.Op):
    """The place of the greatest element along `axis`, as `i64`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ArgMin(brogue.declare.Op):
    """The place of the least element along `axis`, as `i64`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Argsort(brogue.declare.Op):
    """The places of the elements along `axis` in sorted order, as `i64`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    count: brogue.Value[brogue.types.RankedTensorType] | None
    axis: int
    descending: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "count", "axis", "descending")
    @typing.overload
    def __init__(
        self,
        x: brogue.ValueLike,
        count: brogue.ValueLike | None,
        axis: int | brogue.attributes.Attribute,
        descending: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        count: brogue.ValueLike | None = ...,
        axis: int | brogue.attributes.Attribute,
        descending: bool | brogue.attributes.Attribute = ...,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Asin(brogue.declare.Op):
    """The inverse sine"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Asinh(brogue.declare.Op):
    """The inverse hyperbolic sine"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Atan(brogue.declare.Op):
    """The inverse tangent"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Atan2(brogue.declare.Op):
    """The angle whose tangent is `x / y`, from -pi to pi"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Atanh(brogue.declare.Op):
    """The inverse hyperbolic tangent"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class BatchNorm(brogue.declare.Op):
    """`(x - mean) / sqrt(variance + epsilon) * scale + bias`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    scale: brogue.Value[brogue.types.RankedTensorType]
    bias: brogue.Value[brogue.types.RankedTensorType]
    mean: brogue.Value[brogue.types.RankedTensorType]
    variance: brogue.Value[brogue.types.RankedTensorType]
    epsilon: float
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "scale", "bias", "mean", "variance", "epsilon")
    def __init__(
        self,
        x: brogue.ValueLike,
        scale: brogue.ValueLike,
        bias: brogue.ValueLike,
        mean: brogue.ValueLike,
        variance: brogue.ValueLike,
        epsilon: float | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class BitwiseAnd(brogue.declare.Op):
    """`x & y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class BitwiseLeftShift(brogue.declare.Op):
    """`x << y`; a count that is negative or too great shifts all bits out"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class BitwiseOr(brogue.declare.Op):
    """`x | y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class BitwiseRightShift(brogue.declare.Op):
    """`x >> y`, which keeps the sign; a count that is negative or too great shifts all bits out"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class BitwiseXor(brogue.declare.Op):
    """`x ^ y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Cast(brogue.declare.Op):
    """Converts to the result's element type"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Ceil(brogue.declare.Op):
    """Rounds up"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Concat(brogue.declare.Op):
    """Joins tensors along `axis`"""

    inputs: tuple[brogue.Value[brogue.types.RankedTensorType], ...]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("inputs", "axis")
    @typing.overload
    def __init__(
        self,
        inputs: typing.Sequence[brogue.ValueLike],
        axis: int | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        *,
        inputs: typing.Sequence[brogue.ValueLike] = ...,
        axis: int | brogue.attributes.Attribute,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Constant(brogue.declare.Op):
    """A weight in a resource, or dense elements"""

    value: brogue.attributes.Attribute
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("value",)
    def __init__(
        self,
        value: brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Conv2d(brogue.declare.Op):
    """`activation(correlation(input, filter) + bias)`"""

    input: brogue.Value[brogue.types.RankedTensorType]
    filter: brogue.Value[brogue.types.RankedTensorType]
    bias: brogue.Value[brogue.types.RankedTensorType] | None
    strides: typing.Sequence[typing.Any]
    paddings: typing.Sequence[typing.Any]
    padding_algorithm: str
    dilations: typing.Sequence[typing.Any]
    groups: int
    activation: str | None
    activation_parameters: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = (
        "input",
        "filter",
        "bias",
        "strides",
        "paddings",
        "padding_algorithm",
        "dilations",
        "groups",
        "activation",
        "activation_parameters",
    )
    def __init__(
        self,
        input: brogue.ValueLike,
        filter: brogue.ValueLike,
        bias: brogue.ValueLike | None = ...,
        strides: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        paddings: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        padding_algorithm: str | brogue.attributes.Attribute = ...,
        dilations: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        groups: int | brogue.attributes.Attribute = ...,
        activation: str | None | brogue.attributes.Attribute = ...,
        activation_parameters: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Conv2dTranspose(brogue.declare.Op):
    """A transposed convolution"""

    input: brogue.Value[brogue.types.RankedTensorType]
    filter: brogue.Value[brogue.types.RankedTensorType]
    output_size: brogue.Value[brogue.types.RankedTensorType] | None
    strides: typing.Sequence[typing.Any]
    paddings: typing.Sequence[typing.Any]
    padding_algorithm: str
    dilations: typing.Sequence[typing.Any]
    groups: int
    output_padding: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = (
        "input",
        "filter",
        "output_size",
        "strides",
        "paddings",
        "padding_algorithm",
        "dilations",
        "groups",
        "output_padding",
    )
    def __init__(
        self,
        input: brogue.ValueLike,
        filter: brogue.ValueLike,
        output_size: brogue.ValueLike | None = ...,
        strides: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        paddings: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        padding_algorithm: str | brogue.attributes.Attribute = ...,
        dilations: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        groups: int | brogue.attributes.Attribute = ...,
        output_padding: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Conv3d(brogue.declare.Op):
    """`activation(correlation(input, filter) + bias)`"""

    input: brogue.Value[brogue.types.RankedTensorType]
    filter: brogue.Value[brogue.types.RankedTensorType]
    bias: brogue.Value[brogue.types.RankedTensorType] | None
    strides: typing.Sequence[typing.Any]
    paddings: typing.Sequence[typing.Any]
    padding_algorithm: str
    dilations: typing.Sequence[typing.Any]
    groups: int
    activation: str | None
    activation_parameters: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = (
        "input",
        "filter",
        "bias",
        "strides",
        "paddings",
        "padding_algorithm",
        "dilations",
        "groups",
        "activation",
        "activation_parameters",
    )
    def __init__(
        self,
        input: brogue.ValueLike,
        filter: brogue.ValueLike,
        bias: brogue.ValueLike | None = ...,
        strides: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        paddings: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        padding_algorithm: str | brogue.attributes.Attribute = ...,
        dilations: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        groups: int | brogue.attributes.Attribute = ...,
        activation: str | None | brogue.attributes.Attribute = ...,
        activation_parameters: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Conv3dTranspose(brogue.declare.Op):
    """A transposed convolution"""

    input: brogue.Value[brogue.types.RankedTensorType]
    filter: brogue.Value[brogue.types.RankedTensorType]
    output_size: brogue.Value[brogue.types.RankedTensorType] | None
    strides: typing.Sequence[typing.Any]
    paddings: typing.Sequence[typing.Any]
    padding_algorithm: str
    dilations: typing.Sequence[typing.Any]
    groups: int
    output_padding: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = (
        "input",
        "filter",
        "output_size",
        "strides",
        "paddings",
        "padding_algorithm",
        "dilations",
        "groups",
        "output_padding",
    )
    def __init__(
        self,
        input: brogue.ValueLike,
        filter: brogue.ValueLike,
        output_size: brogue.ValueLike | None = ...,
        strides: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        paddings: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        padding_algorithm: str | brogue.attributes.Attribute = ...,
        dilations: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        groups: int | brogue.attributes.Attribute = ...,
        output_padding: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Copysign(brogue.declare.Op):
    """The magnitude of `x` with the sign of `y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Cos(brogue.declare.Op):
    """The cosine"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Cosh(brogue.declare.Op):
    """The hyperbolic cosine"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Cumprod(brogue.declare.Op):
    """The running products along `axis`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    exclusive: bool
    reverse: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axis", "exclusive", "reverse")
    def __init__(
        self,
        x: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute,
        exclusive: bool | brogue.attributes.Attribute = ...,
        reverse: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Cumsum(brogue.declare.Op):
    """The running sums along `axis`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    exclusive: bool
    reverse: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axis", "exclusive", "reverse")
    def __init__(
        self,
        x: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute,
        exclusive: bool | brogue.attributes.Attribute = ...,
        reverse: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Digamma(brogue.declare.Op):
    """The derivative of `pd.lgamma`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Dropout(brogue.declare.Op):
    """Dropout, as it acts in inference"""

    x: brogue.Value[brogue.types.RankedTensorType]
    dropout_prob: float
    dropout_implementation: str
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "dropout_prob", "dropout_implementation")
    def __init__(
        self,
        x: brogue.ValueLike,
        dropout_prob: float | brogue.attributes.Attribute,
        dropout_implementation: str | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwiseAdd(brogue.declare.Op):
    """`x + y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwiseDiv(brogue.declare.Op):
    """`x / y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwiseFloordiv(brogue.declare.Op):
    """`x / y`, rounded down"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwiseMax(brogue.declare.Op):
    """The greater of `x` and `y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwiseMin(brogue.declare.Op):
    """The lesser of `x` and `y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwiseMod(brogue.declare.Op):
    """The remainder of `x / y`, with the sign of `y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwiseMul(brogue.declare.Op):
    """`x * y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwisePow(brogue.declare.Op):
    """`x` to the power `y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ElementwiseSub(brogue.declare.Op):
    """`x - y`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Equal(brogue.declare.Op):
    """`x == y`, as `i1`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Erf(brogue.declare.Op):
    """The error function"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Erfinv(brogue.declare.Op):
    """The inverse of the error function"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Exp(brogue.declare.Op):
    """The exponential"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ExpandV2(brogue.declare.Op):
    """Broadcasts to a shape"""

    x: brogue.Value[brogue.types.RankedTensorType]
    shape_tensor: brogue.Value[brogue.types.RankedTensorType] | None
    shape: typing.Sequence[typing.Any] | None
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "shape_tensor", "shape")
    def __init__(
        self,
        x: brogue.ValueLike,
        shape_tensor: brogue.ValueLike | None = ...,
        shape: typing.Sequence[typing.Any] | None | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Expm1(brogue.declare.Op):
    """`exp(x) - 1`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Fc(brogue.declare.Op):
    """`activation(input * w + bias)`, a fully connected layer"""

    input: brogue.Value[brogue.types.RankedTensorType]
    w: brogue.Value[brogue.types.RankedTensorType]
    bias: brogue.Value[brogue.types.RankedTensorType] | None
    in_num_col_dims: int
    activation: str | None
    activation_parameters: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("input", "w", "bias", "in_num_col_dims", "activation", "activation_parameters")
    def __init__(
        self,
        input: brogue.ValueLike,
        w: brogue.ValueLike,
        bias: brogue.ValueLike | None = ...,
        in_num_col_dims: int | brogue.attributes.Attribute = ...,
        activation: str | None | brogue.attributes.Attribute = ...,
        activation_parameters: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Feed(brogue.declare.Op):
    """Names an input of the model, and gives it unchanged"""

    x: brogue.Value[brogue.types.RankedTensorType]
    name_: str
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "name_")
    def __init__(
        self,
        x: brogue.ValueLike,
        name_: str | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Fetch(brogue.declare.Op):
    """Names an output of the model, and gives it unchanged"""

    x: brogue.Value[brogue.types.RankedTensorType]
    name_: str
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "name_")
    def __init__(
        self,
        x: brogue.ValueLike,
        name_: str | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class FlattenContiguousRange(brogue.declare.Op):
    """Merges the dimensions from `start_axis` to `stop_axis`, both included"""

    x: brogue.Value[brogue.types.RankedTensorType]
    start_axis: int
    stop_axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "start_axis", "stop_axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        start_axis: int | brogue.attributes.Attribute,
        stop_axis: int | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Flip(brogue.declare.Op):
    """Reverses the order along `axes`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axes: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axes")
    def __init__(
        self,
        x: brogue.ValueLike,
        axes: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Floor(brogue.declare.Op):
    """Rounds down"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Gather(brogue.declare.Op):
    """The slice along `axis` at each index"""

    x: brogue.Value[brogue.types.RankedTensorType]
    index: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "index", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        index: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class GatherNd(brogue.declare.Op):
    """The part of `x` at each row of `index`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    index: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "index")
    def __init__(
        self,
        x: brogue.ValueLike,
        index: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Gelu(brogue.declare.Op):
    """`x / 2 * (1 + erf(x / sqrt(2)))`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    approximate: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "approximate")
    def __init__(
        self,
        x: brogue.ValueLike,
        approximate: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class GreaterEqual(brogue.declare.Op):
    """`x >= y`, as `i1`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class GreaterThan(brogue.declare.Op):
    """`x > y`, as `i1`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class GroupNorm(brogue.declare.Op):
    """Normalizes each group of channels by its own mean and variance"""

    x: brogue.Value[brogue.types.RankedTensorType]
    scale: brogue.Value[brogue.types.RankedTensorType]
    bias: brogue.Value[brogue.types.RankedTensorType]
    groups: int
    epsilon: float
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "scale", "bias", "groups", "epsilon")
    @typing.overload
    def __init__(
        self,
        x: brogue.ValueLike,
        scale: brogue.ValueLike,
        bias: brogue.ValueLike,
        groups: int | brogue.attributes.Attribute,
        epsilon: float | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        x: brogue.ValueLike,
        scale: brogue.ValueLike,
        bias: brogue.ValueLike,
        *,
        groups: int | brogue.attributes.Attribute = ...,
        epsilon: float | brogue.attributes.Attribute,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class HardSigmoid(brogue.declare.Op):
    """`min(max(slope * x + offset, 0), 1)`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    slope: float
    offset: float
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "slope", "offset")
    def __init__(
        self,
        x: brogue.ValueLike,
        slope: float | brogue.attributes.Attribute,
        offset: float | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class HardSwish(brogue.declare.Op):
    """`x * min(max(x + 3, 0), 6) / 6`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Interpolate(brogue.declare.Op):
    """Resamples the dimensions after the channels to `sizes`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    sizes: brogue.Value[brogue.types.RankedTensorType]
    method: str
    align_corners: bool
    half_pixel: bool
    scales: typing.Sequence[typing.Any] | None
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "sizes", "method", "align_corners", "half_pixel", "scales")
    def __init__(
        self,
        x: brogue.ValueLike,
        sizes: brogue.ValueLike,
        method: str | brogue.attributes.Attribute,
        align_corners: bool | brogue.attributes.Attribute = ...,
        half_pixel: bool | brogue.attributes.Attribute = ...,
        scales: typing.Sequence[typing.Any] | None | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class LayerNorm(brogue.declare.Op):
    """Normalizes each row by its own mean and variance"""

    x: brogue.Value[brogue.types.RankedTensorType]
    scale: brogue.Value[brogue.types.RankedTensorType]
    bias: brogue.Value[brogue.types.RankedTensorType]
    begin_norm_axis: int
    epsilon: float
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "scale", "bias", "begin_norm_axis", "epsilon")
    def __init__(
        self,
        x: brogue.ValueLike,
        scale: brogue.ValueLike,
        bias: brogue.ValueLike,
        begin_norm_axis: int | brogue.attributes.Attribute,
        epsilon: float | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class LeakyRelu(brogue.declare.Op):
    """`x` where it is positive, else `alpha * x`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    alpha: float
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "alpha")
    def __init__(
        self,
        x: brogue.ValueLike,
        alpha: float | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class LessEqual(brogue.declare.Op):
    """`x <= y`, as `i1`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class LessThan(brogue.declare.Op):
    """`x < y`, as `i1`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Lgamma(brogue.declare.Op):
    """The logarithm of the gamma function's magnitude"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Log(brogue.declare.Op):
    """The natural logarithm"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Log10(brogue.declare.Op):
    """The logarithm to base 10"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Log1p(brogue.declare.Op):
    """`log(1 + x)`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Log2(brogue.declare.Op):
    """The logarithm to base 2"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class LogSoftmax(brogue.declare.Op):
    """`x - log(sum(exp(x)))` along `axis`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class LookupTableV2(brogue.declare.Op):
    """The row of `w` for each of `ids`"""

    w: brogue.Value[brogue.types.RankedTensorType]
    ids: brogue.Value[brogue.types.RankedTensorType]
    padding_idx: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("w", "ids", "padding_idx")
    def __init__(
        self,
        w: brogue.ValueLike,
        ids: brogue.ValueLike,
        padding_idx: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Matmul(brogue.declare.Op):
    """`alpha` times the matrix product"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    transpose_x: bool
    transpose_y: bool
    alpha: float
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "transpose_x", "transpose_y", "alpha")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        transpose_x: bool | brogue.attributes.Attribute = ...,
        transpose_y: bool | brogue.attributes.Attribute = ...,
        alpha: float | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class NotEqual(brogue.declare.Op):
    """`x != y`, as `i1`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "y", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Pad(brogue.declare.Op):
    """Adds a border"""

    x: brogue.Value[brogue.types.RankedTensorType]
    paddings: brogue.Value[brogue.types.RankedTensorType]
    mode: str
    value: float
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "paddings", "mode", "value")
    def __init__(
        self,
        x: brogue.ValueLike,
        paddings: brogue.ValueLike,
        mode: str | brogue.attributes.Attribute,
        value: float | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Pool2d(brogue.declare.Op):
    """The greatest element or the mean of each window"""

    x: brogue.Value[brogue.types.RankedTensorType]
    pooling_type: str
    ksize: typing.Sequence[typing.Any]
    strides: typing.Sequence[typing.Any]
    paddings: typing.Sequence[typing.Any]
    padding_algorithm: str
    adaptive: bool
    exclusive: bool
    ceil_mode: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = (
        "x",
        "pooling_type",
        "ksize",
        "strides",
        "paddings",
        "padding_algorithm",
        "adaptive",
        "exclusive",
        "ceil_mode",
    )
    def __init__(
        self,
        x: brogue.ValueLike,
        pooling_type: str | brogue.attributes.Attribute,
        ksize: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        strides: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        paddings: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        padding_algorithm: str | brogue.attributes.Attribute = ...,
        adaptive: bool | brogue.attributes.Attribute = ...,
        exclusive: bool | brogue.attributes.Attribute = ...,
        ceil_mode: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Pool3d(brogue.declare.Op):
    """The greatest element or the mean of each window"""

    x: brogue.Value[brogue.types.RankedTensorType]
    pooling_type: str
    ksize: typing.Sequence[typing.Any]
    strides: typing.Sequence[typing.Any]
    paddings: typing.Sequence[typing.Any]
    padding_algorithm: str
    adaptive: bool
    exclusive: bool
    ceil_mode: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = (
        "x",
        "pooling_type",
        "ksize",
        "strides",
        "paddings",
        "padding_algorithm",
        "adaptive",
        "exclusive",
        "ceil_mode",
    )
    def __init__(
        self,
        x: brogue.ValueLike,
        pooling_type: str | brogue.attributes.Attribute,
        ksize: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        strides: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        paddings: typing.Sequence[typing.Any] | brogue.attributes.Attribute = ...,
        padding_algorithm: str | brogue.attributes.Attribute = ...,
        adaptive: bool | brogue.attributes.Attribute = ...,
        exclusive: bool | brogue.attributes.Attribute = ...,
        ceil_mode: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Range(brogue.declare.Op):
    """`start`, `start + step` and so on, up to but not including `end`"""

    start: brogue.Value[brogue.types.RankedTensorType]
    end: brogue.Value[brogue.types.RankedTensorType]
    step: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("start", "end", "step")
    def __init__(
        self,
        start: brogue.ValueLike,
        end: brogue.ValueLike,
        step: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ReduceMax(brogue.declare.Op):
    """The greatest element over some dimensions"""

    x: brogue.Value[brogue.types.RankedTensorType]
    dim: typing.Sequence[typing.Any]
    keep_dim: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "dim", "keep_dim")
    def __init__(
        self,
        x: brogue.ValueLike,
        dim: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        keep_dim: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ReduceMean(brogue.declare.Op):
    """The mean over some dimensions"""

    x: brogue.Value[brogue.types.RankedTensorType]
    dim: typing.Sequence[typing.Any]
    keep_dim: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "dim", "keep_dim")
    def __init__(
        self,
        x: brogue.ValueLike,
        dim: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        keep_dim: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ReduceMin(brogue.declare.Op):
    """The least element over some dimensions"""

    x: brogue.Value[brogue.types.RankedTensorType]
    dim: typing.Sequence[typing.Any]
    keep_dim: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "dim", "keep_dim")
    def __init__(
        self,
        x: brogue.ValueLike,
        dim: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        keep_dim: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ReduceProd(brogue.declare.Op):
    """The product over some dimensions"""

    x: brogue.Value[brogue.types.RankedTensorType]
    dim: typing.Sequence[typing.Any]
    keep_dim: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "dim", "keep_dim")
    def __init__(
        self,
        x: brogue.ValueLike,
        dim: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        keep_dim: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class ReduceSum(brogue.declare.Op):
    """The sum over some dimensions"""

    x: brogue.Value[brogue.types.RankedTensorType]
    dim: typing.Sequence[typing.Any]
    keep_dim: bool
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "dim", "keep_dim")
    def __init__(
        self,
        x: brogue.ValueLike,
        dim: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        keep_dim: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Relu(brogue.declare.Op):
    """`max(x, 0)`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Relu6(brogue.declare.Op):
    """`min(max(x, 0), 6)`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Reshape2(brogue.declare.Op):
    """The same elements, in row-major order, in another shape"""

    x: brogue.Value[brogue.types.RankedTensorType]
    shape_tensor: brogue.Value[brogue.types.RankedTensorType] | None
    shape: typing.Sequence[typing.Any] | None
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "shape_tensor", "shape")
    def __init__(
        self,
        x: brogue.ValueLike,
        shape_tensor: brogue.ValueLike | None = ...,
        shape: typing.Sequence[typing.Any] | None | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Rnn(brogue.declare.Op):
    """One direction of one recurrent layer"""

    x: brogue.Value[brogue.types.RankedTensorType]
    initial: brogue.Value[brogue.types.RankedTensorType]
    w_input: brogue.Value[brogue.types.RankedTensorType]
    w_hidden: brogue.Value[brogue.types.RankedTensorType]
    b_input: brogue.Value[brogue.types.RankedTensorType]
    b_hidden: brogue.Value[brogue.types.RankedTensorType]
    lengths: brogue.Value[brogue.types.RankedTensorType] | None
    mode: str
    reverse: bool
    output: brogue.Value[brogue.types.RankedTensorType]
    last: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "initial", "w_input", "w_hidden", "b_input", "b_hidden", "lengths", "mode", "reverse")
    @typing.overload
    def __init__(
        self,
        x: brogue.ValueLike,
        initial: brogue.ValueLike,
        w_input: brogue.ValueLike,
        w_hidden: brogue.ValueLike,
        b_input: brogue.ValueLike,
        b_hidden: brogue.ValueLike,
        lengths: brogue.ValueLike | None,
        mode: str | brogue.attributes.Attribute,
        reverse: bool | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        x: brogue.ValueLike,
        initial: brogue.ValueLike,
        w_input: brogue.ValueLike,
        w_hidden: brogue.ValueLike,
        b_input: brogue.ValueLike,
        b_hidden: brogue.ValueLike,
        *,
        lengths: brogue.ValueLike | None = ...,
        mode: str | brogue.attributes.Attribute,
        reverse: bool | brogue.attributes.Attribute = ...,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Roll(brogue.declare.Op):
    """Moves the elements `shifts[i]` places on along each `axes[i]`, round the end"""

    x: brogue.Value[brogue.types.RankedTensorType]
    shifts: brogue.Value[brogue.types.RankedTensorType]
    axes: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "shifts", "axes")
    def __init__(
        self,
        x: brogue.ValueLike,
        shifts: brogue.ValueLike,
        axes: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Round(brogue.declare.Op):
    """Rounds to the nearest whole number, and a half to the even one"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Scale(brogue.declare.Op):
    """`scale * x + bias`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    scale: float
    bias: float
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "scale", "bias")
    def __init__(
        self,
        x: brogue.ValueLike,
        scale: float | brogue.attributes.Attribute,
        bias: float | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class SetValue(brogue.declare.Op):
    """`x`, with `value` broadcast over a part that is as for `pd.strided_slice`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    value: brogue.Value[brogue.types.RankedTensorType]
    bounds: brogue.Value[brogue.types.RankedTensorType]
    axes: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "value", "bounds", "axes")
    def __init__(
        self,
        x: brogue.ValueLike,
        value: brogue.ValueLike,
        bounds: brogue.ValueLike,
        axes: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Shape(brogue.declare.Op):
    """The sizes of a tensor"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Sigmoid(brogue.declare.Op):
    """`1 / (1 + exp(-x))`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Sin(brogue.declare.Op):
    """The sine"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Sinh(brogue.declare.Op):
    """The hyperbolic sine"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Slice(brogue.declare.Op):
    """The part from `starts[i]` up to `ends[i]` along each `axes[i]`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    bounds_tensor: brogue.Value[brogue.types.RankedTensorType] | None
    axes: typing.Sequence[typing.Any]
    starts: typing.Sequence[typing.Any] | None
    ends: typing.Sequence[typing.Any] | None
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "bounds_tensor", "axes", "starts", "ends")
    @typing.overload
    def __init__(
        self,
        x: brogue.ValueLike,
        bounds_tensor: brogue.ValueLike | None,
        axes: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        starts: typing.Sequence[typing.Any] | None | brogue.attributes.Attribute = ...,
        ends: typing.Sequence[typing.Any] | None | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...
    @typing.overload
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        bounds_tensor: brogue.ValueLike | None = ...,
        axes: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        starts: typing.Sequence[typing.Any] | None | brogue.attributes.Attribute = ...,
        ends: typing.Sequence[typing.Any] | None | brogue.attributes.Attribute = ...,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Softmax(brogue.declare.Op):
    """`exp(x) / sum(exp(x))` along `axis`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Sqrt(brogue.declare.Op):
    """The square root"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Squeeze2(brogue.declare.Op):
    """Drops the dimensions `axes`, which have size 1"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axes: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axes")
    def __init__(
        self,
        x: brogue.ValueLike,
        axes: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class StridedSlice(brogue.declare.Op):
    """A slice with steps, as `x[start:end:stride]` in Python"""

    x: brogue.Value[brogue.types.RankedTensorType]
    bounds: brogue.Value[brogue.types.RankedTensorType]
    axes: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "bounds", "axes")
    def __init__(
        self,
        x: brogue.ValueLike,
        bounds: brogue.ValueLike,
        axes: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Swish(brogue.declare.Op):
    """`x * sigmoid(x)`, also called SiLU"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class TakeAlongAxis(brogue.declare.Op):
    """For each index, the element at its place, but moved along `axis`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    index: brogue.Value[brogue.types.RankedTensorType]
    axis: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "index", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        index: brogue.ValueLike,
        axis: int | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Tan(brogue.declare.Op):
    """The tangent"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Tanh(brogue.declare.Op):
    """The hyperbolic tangent"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Tile(brogue.declare.Op):
    """Repeats the whole tensor along each dimension, as often as `repeats` says"""

    x: brogue.Value[brogue.types.RankedTensorType]
    repeats: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "repeats")
    def __init__(
        self,
        x: brogue.ValueLike,
        repeats: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Transpose2(brogue.declare.Op):
    """Dimension `i` of the result is dimension `axis[i]` of `x`"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axis: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axis")
    def __init__(
        self,
        x: brogue.ValueLike,
        axis: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class TrilTriu(brogue.declare.Op):
    """A triangle of each matrix, with zeros in the rest"""

    x: brogue.Value[brogue.types.RankedTensorType]
    lower: bool
    diagonal: int
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "lower", "diagonal")
    def __init__(
        self,
        x: brogue.ValueLike,
        lower: bool | brogue.attributes.Attribute,
        diagonal: int | brogue.attributes.Attribute = ...,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Trunc(brogue.declare.Op):
    """Rounds toward zero"""

    x: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x",)
    def __init__(
        self,
        x: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Unsqueeze2(brogue.declare.Op):
    """Inserts a dimension of size 1 at each of `axes` in turn"""

    x: brogue.Value[brogue.types.RankedTensorType]
    axes: typing.Sequence[typing.Any]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("x", "axes")
    def __init__(
        self,
        x: brogue.ValueLike,
        axes: typing.Sequence[typing.Any] | brogue.attributes.Attribute,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...

class Where(brogue.declare.Op):
    """`x` where `condition` holds, else `y`"""

    condition: brogue.Value[brogue.types.RankedTensorType]
    x: brogue.Value[brogue.types.RankedTensorType]
    y: brogue.Value[brogue.types.RankedTensorType]
    result: brogue.Value[brogue.types.RankedTensorType]
    __match_args__ = ("condition", "x", "y")
    def __init__(
        self,
        condition: brogue.ValueLike,
        x: brogue.ValueLike,
        y: brogue.ValueLike,
        *,
        result_types: typing.Sequence[brogue.types.Type] = ...,
        regions: typing.Sequence[brogue.Region] = ...,
        attributes: typing.Mapping[str, brogue.attributes.Attribute] = ...,
        location: brogue.attributes.Location = ...,
    ) -> None: ...
