package dev.tensite;

import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** One axis of a declared shape: a fixed extent, a name such as {@code batch}, or anything. */
public final class Dimension {
    private static final Dimension ANY = new Dimension(-1, "");

    private final int extent;
    private final String name;

    private Dimension(int extent, String name) {
        this.extent = extent;
        this.name = name;
    }

    public static Dimension of(int extent) {
        if (extent < 0) {
            throw new BadRequestException("a dimension cannot be " + extent + "; use Dimension.any()");
        }
        return new Dimension(extent, "");
    }

    /** A name documents the axis and admits any extent. */
    public static Dimension named(String name) {
        return new Dimension(-1, name);
    }

    public static Dimension any() {
        return ANY;
    }

    public OptionalInt extent() {
        return extent < 0 ? OptionalInt.empty() : OptionalInt.of(extent);
    }

    public Optional<String> name() {
        return name.isEmpty() ? Optional.empty() : Optional.of(name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Dimension dimension && extent == dimension.extent && name.equals(dimension.name);
    }

    @Override
    public int hashCode() {
        return 31 * extent + name.hashCode();
    }

    @Override
    public String toString() {
        return extent >= 0 ? Integer.toString(extent) : name().orElse("?");
    }
}
