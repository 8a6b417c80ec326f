package dev.tensite.core.osgi;

import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.site.TensorExecutor;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Makes a generation of each {@link TensorExecutor} service. A site is drained before its component deactivates. */
@Component(service = SiteRegistry.class, immediate = true)
public final class RegistryComponent extends SiteRegistry {
    private final Settings settings;
    private final Map<TensorExecutor, Generation> generations = new ConcurrentHashMap<>();

    @Activate
    public RegistryComponent(@Reference Settings settings) {
        this.settings = settings;
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addExecutor(TensorExecutor executor) {
        // Components bind in no fixed order, and a site must have its settings before its first call.
        if (executor instanceof Configurable configurable) {
            settings.add(configurable);
        }
        generations.put(executor, add(executor));
    }

    void removeExecutor(TensorExecutor executor) {
        Generation generation = generations.remove(executor);
        if (generation != null) {
            remove(generation);
        }
        if (executor instanceof Configurable configurable) {
            settings.remove(configurable);
        }
    }
}
