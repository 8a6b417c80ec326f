package dev.tensite.core.install;

import java.util.List;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;

/** Asks Declarative Services what became of a bundle's components, since the bundle starts whatever they do. */
final class ComponentStates {
    private static final String CAUSED_BY = "Caused by: ";

    private final List<ComponentConfigurationDTO> components;

    ComponentStates(BundleContext context, Bundle bundle) {
        ServiceReference<ServiceComponentRuntime> reference =
                context.getServiceReference(ServiceComponentRuntime.class);
        ServiceComponentRuntime runtime = context.getService(reference);
        try {
            components = runtime.getComponentDescriptionDTOs(bundle).stream()
                    .flatMap(description -> runtime.getComponentConfigurationDTOs(description).stream())
                    .toList();
        } finally {
            context.ungetService(reference);
        }
    }

    /** One line for each component whose activation threw. */
    List<String> failures() {
        return components.stream()
                .filter(component -> component.failure != null)
                .map(component ->
                        "component " + component.description.name + " failed to activate: " + rootOf(component.failure))
                .toList();
    }

    /** One line for each reference that keeps a component from starting. */
    List<String> unsatisfied() {
        return components.stream()
                .flatMap(component -> Stream.of(component.unsatisfiedReferences)
                        .map(reference -> "component " + component.description.name + " waits for the service of its"
                                + " reference " + reference.name))
                .toList();
    }

    private static String rootOf(String stackTrace) {
        return stackTrace
                .lines()
                .filter(line -> line.startsWith(CAUSED_BY))
                .reduce((_, deeper) -> deeper)
                .map(line -> line.substring(CAUSED_BY.length()))
                .orElseGet(() -> stackTrace.lines().findFirst().orElse(""));
    }
}
