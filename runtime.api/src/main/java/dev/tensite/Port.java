package dev.tensite;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A named input or output of a model, with as much of its type as the model declares. Immutable. */
public final class Port {
    private final String name;
    private final @Nullable ElementType elementType;
    private final @Nullable List<Dimension> dimensions;
    private final boolean optional;

    private Port(
            String name, @Nullable ElementType elementType, @Nullable List<Dimension> dimensions, boolean optional) {
        this.name = Objects.requireNonNull(name);
        this.elementType = elementType;
        this.dimensions = dimensions;
        this.optional = optional;
    }

    /** A port of any type and shape. */
    public static Port named(String name) {
        return new Port(name, null, null, false);
    }

    public Port withElementType(ElementType type) {
        return new Port(name, type, dimensions, optional);
    }

    public Port withDimensions(List<Dimension> shape) {
        return new Port(name, elementType, List.copyOf(shape), optional);
    }

    /** Marks an input that a call may leave out. */
    public Port asOptional() {
        return new Port(name, elementType, dimensions, true);
    }

    public String name() {
        return name;
    }

    /** Empty when none is declared, or when the value is no tensor of a type that this release has. */
    public Optional<ElementType> elementType() {
        return Optional.ofNullable(elementType);
    }

    /** Empty when not even the rank is declared. */
    public Optional<List<Dimension>> dimensions() {
        return Optional.ofNullable(dimensions);
    }

    public boolean isOptional() {
        return optional;
    }

    /** The declared type, such as {@code int64[batch,sequence]}. */
    public String describeType() {
        String shape = dimensions == null
                ? "..."
                : dimensions.stream().map(Dimension::toString).collect(Collectors.joining(","));
        return (elementType == null ? "any" : elementType.name()) + "[" + shape + "]";
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Port port
                && name.equals(port.name)
                && elementType == port.elementType
                && Objects.equals(dimensions, port.dimensions)
                && optional == port.optional;
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, elementType, dimensions, optional);
    }

    @Override
    public String toString() {
        return name + ": " + describeType();
    }
}
