package dev.tensite.program;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** One application of an operation. Only a {@link Loop} has other than one output. */
@ProviderType
public interface Node {
    Operation operation();

    List<Value> inputs();

    List<Value> outputs();

    /** Names the place in the user's model, for error messages. */
    String label();

    default Value input(int index) {
        return inputs().get(index);
    }

    default Value output() {
        return outputs().getFirst();
    }
}
