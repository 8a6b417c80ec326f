package dev.tensite.core.settings;

import java.util.List;
import java.util.Map;

/** A service that has settings. It gets their values when it appears and after each change. */
public interface Configurable {
    List<Setting<?>> settings();

    /** Applies values, which have been validated; read each with {@link Setting#in}. */
    void configure(Map<String, String> values);
}
