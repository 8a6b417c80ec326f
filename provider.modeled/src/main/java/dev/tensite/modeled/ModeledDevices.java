package dev.tensite.modeled;

import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Setting;
import dev.tensite.site.TensorExecutor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Registers a site for each of its settings that is not {@code off}. The setting's key is the site's name. */
@Component(service = Configurable.class)
public final class ModeledDevices implements Configurable {
    private static final String OFF = "off";
    private static final List<Setting<String>> DEVICES = Stream.of("modeled", "modeled2", "modeled3", "modeled4")
            .map(ModeledDevices::setting)
            .toList();

    private record Registered(ModeledSite site, ServiceRegistration<TensorExecutor> registration) {}

    private final BundleContext context;
    private final Map<String, Registered> registered = new HashMap<>();

    @Activate
    public ModeledDevices(BundleContext context) {
        this.context = context;
    }

    private static Setting<String> setting(String key) {
        return new Setting<>(key, OFF, "off, on, or pairs such as launch_us=50,gflops=200", text -> {
            if (!text.equals(OFF)) {
                // Its refusal says which pair is wrong.
                Behaviour.parse(text);
            }
            return Optional.of(text);
        });
    }

    @Override
    public List<Setting<?>> settings() {
        return List.copyOf(DEVICES);
    }

    @Override
    public synchronized void configure(Map<String, String> values) {
        for (Setting<String> device : DEVICES) {
            String text = device.in(values);
            if (text.equals(OFF)) {
                remove(device.key());
            } else {
                offer(device.key(), Behaviour.parse(text));
            }
        }
    }

    private void offer(String name, Behaviour behaviour) {
        Registered present = registered.get(name);
        if (present == null) {
            ModeledSite site = new ModeledSite(name, behaviour);
            registered.put(name, new Registered(site, context.registerService(TensorExecutor.class, site, null)));
        } else if (!present.site().behaviour().equals(behaviour)) {
            present.site().behave(behaviour);
        }
    }

    private void remove(String name) {
        Registered present = registered.remove(name);
        if (present != null) {
            // Unregistering waits for the site's calls, so hung ones must end first.
            present.site().close();
            present.registration().unregister();
        }
    }

    @Deactivate
    synchronized void deactivate() {
        DEVICES.forEach(device -> remove(device.key()));
    }
}
