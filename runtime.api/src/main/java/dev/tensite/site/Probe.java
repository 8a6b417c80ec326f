package dev.tensite.site;

import java.util.OptionalDouble;
import org.osgi.annotation.versioning.ConsumerType;

/** The capability of a site that can read its device's sensors. A figure that cannot be read is absent. */
@ConsumerType
public interface Probe {
    default OptionalDouble temperatureCelsius() {
        return OptionalDouble.empty();
    }

    default OptionalDouble powerWatts() {
        return OptionalDouble.empty();
    }
}
