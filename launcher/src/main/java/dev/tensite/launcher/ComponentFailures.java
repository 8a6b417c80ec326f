package dev.tensite.launcher;

import dev.tensite.TensiteException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/**
 * Asks Declarative Services which components failed to activate, since their bundles start all the same. Its API lives
 * in a bundle, off the application's class path, hence the reflection.
 */
final class ComponentFailures {
    private static final String RUNTIME = "org.osgi.service.component.runtime.ServiceComponentRuntime";
    private static final String CAUSED_BY = "Caused by: ";

    private ComponentFailures() {}

    /** One line for each failed component of the bundles. */
    static List<String> in(BundleContext context, Bundle... bundles) {
        try {
            ServiceReference<?> reference = context.getAllServiceReferences(RUNTIME, null)[0];
            Class<?> api = reference.getBundle().loadClass(RUNTIME);
            return ask(api, context.getService(reference), bundles);
        } catch (ReflectiveOperationException | InvalidSyntaxException failure) {
            throw new TensiteException("cannot query Declarative Services: " + failure, failure);
        }
    }

    private static List<String> ask(Class<?> api, Object runtime, Bundle[] bundles)
            throws ReflectiveOperationException {
        List<String> failures = new ArrayList<>();
        Object components =
                api.getMethod("getComponentDescriptionDTOs", Bundle[].class).invoke(runtime, (Object) bundles);
        for (Object component : (Collection<?>) components) {
            Object instances = api.getMethod("getComponentConfigurationDTOs", component.getClass())
                    .invoke(runtime, component);
            for (Object instance : (Collection<?>) instances) {
                if (field(instance, "failure") instanceof String trace) {
                    failures.add("component " + field(component, "name") + " failed to activate: " + rootOf(trace));
                }
            }
        }
        return failures;
    }

    private static @Nullable Object field(Object dto, String name) throws ReflectiveOperationException {
        return dto.getClass().getField(name).get(dto);
    }

    private static String rootOf(String stackTrace) {
        int cause = stackTrace.lastIndexOf(CAUSED_BY);
        String root = cause < 0 ? stackTrace : stackTrace.substring(cause + CAUSED_BY.length());
        return root.lines().findFirst().orElse("");
    }
}
