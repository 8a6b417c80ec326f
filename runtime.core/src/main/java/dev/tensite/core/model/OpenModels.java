package dev.tensite.core.model;

import dev.tensite.Model;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Component;

/** The models of all consumers together, for an operator to look at. Thread-safe. */
@Component(service = OpenModels.class)
public final class OpenModels {
    private final Set<LocalRuntime> runtimes = ConcurrentHashMap.newKeySet();

    public void add(LocalRuntime runtime) {
        runtimes.add(runtime);
    }

    public void remove(LocalRuntime runtime) {
        runtimes.remove(runtime);
    }

    /** A snapshot, by name. */
    public List<ObservableModel> list() {
        return runtimes.stream()
                .flatMap(LocalRuntime::openModels)
                .sorted(Comparator.comparing(Model::name))
                .toList();
    }
}
