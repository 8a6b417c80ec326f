package dev.tensite;

import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** The outputs of one call. It needs no closing and outlives its model. */
@ProviderType
public interface Result {
    /** The names of the outputs, in order. */
    List<String> names();

    /** Returns an output; a {@link BadRequestException} lists the names if there is none of this one. */
    Tensor get(String name);

    Tensor get(int position);

    /** The outputs by name, in order. */
    Map<String, Tensor> asMap();

    /** Which sites answered, and why. */
    Route route();
}
