package dev.tensite.program;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** An immutable graph of operations on values whose types and shapes are all known. */
@ProviderType
public interface Program {
    List<Value> inputs();

    /** The nodes, each after those that it reads. */
    List<Node> nodes();

    /** The outputs. One may be an input or a constant, and one value may be listed twice. */
    List<Value> outputs();

    /** Every value, inputs and constants too, at the position of its {@linkplain Value#id() id}. */
    List<Value> values();

    /**
     * A hash of operations, element types, ranks and attributes, but not of extents, that is the same in every process
     * and on every site. It keys profiles and deopts, and must never key executables.
     */
    long fingerprint();

    /** An estimate of the scalar operations in one run, at least 1. */
    long work();

    /** The binary logarithm of the work, rounded down. With the fingerprint it makes the structure key. */
    default int sizeClass() {
        return 63 - Long.numberOfLeadingZeros(work());
    }
}
