package dev.tensite.core.trace;

import dev.tensite.TensorType;
import dev.tensite.program.Operation;
import java.util.List;

/** An operation that is defined by its decomposition. Only a site whose card lists it ever sees one. */
public interface Composite extends Operation {
    /** Checks the operands and gives the type of the result. */
    TensorType resultType(List<TensorType> operands);

    /** Computes the same from simpler operations, which may be composites themselves. */
    Term decompose(List<Term> operands);

    /** An estimate of the scalar operations. */
    long work(List<TensorType> operands, TensorType result);

    /** What joins the fingerprint: the id and the attributes that do not depend on extents. */
    default String signature() {
        return id();
    }
}
