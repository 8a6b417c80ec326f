package dev.tensite.launcher;

import java.lang.reflect.Field;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.launch.Framework;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes a leak of Felix 7.0.5. Its service registry keeps a record of each service that a bundle has used for as long
 * as that service stays, and with the record the uninstalled bundle and the index of its jar: some 22 kB a swap. No API
 * reaches those records, hence the reflection.
 */
final class UsageRecords {
    private static final Logger LOG = LoggerFactory.getLogger(UsageRecords.class);

    private UsageRecords() {}

    static void dropOnUninstall(Framework felix) {
        SynchronousBundleListener listener = event -> {
            if (event.getType() == BundleEvent.UNINSTALLED) {
                drop(felix, event.getBundle());
            }
        };
        felix.getBundleContext().addBundleListener(listener);
    }

    private static void drop(Framework felix, Bundle bundle) {
        try {
            ((Map<?, ?>) read(read(felix, "m_registry"), "m_inUseMap")).remove(bundle);
        } catch (ReflectiveOperationException | RuntimeException failure) {
            // The application has another Felix, or has it on the module path.
            LOG.debug("Felix may keep its record of bundle {}", bundle.getBundleId(), failure);
        }
    }

    private static Object read(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
