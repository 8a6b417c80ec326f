package dev.tensite.shell.scope;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The models that operators have loaded. They outlast a session, and every session sees them. Thread-safe. */
final class ShellModels {
    private static final int MAX_MODELS = 256;

    private final List<Model> models = new ArrayList<>();

    /** Keeps a model, or closes it and says why not. */
    synchronized void add(Model model, List<? extends Model> open) {
        boolean taken = Stream.concat(open.stream(), models.stream())
                .anyMatch(other -> !other.equals(model) && other.name().equals(model.name()));
        if (taken || models.size() == MAX_MODELS) {
            model.close();
            throw new BadRequestException(
                    taken
                            ? "a model \"" + model.name() + "\" is loaded already; give this one a --name"
                            : "the shell holds " + MAX_MODELS + " models already; unload one");
        }
        models.add(model);
    }

    synchronized boolean contains(Model model) {
        return models.contains(model);
    }

    /** Returns whether there was such a model. */
    synchronized boolean close(String name) {
        List<Model> named =
                models.stream().filter(model -> model.name().equals(name)).toList();
        named.forEach(Model::close);
        return models.removeAll(named);
    }

    synchronized void closeAll() {
        models.forEach(Model::close);
        models.clear();
    }
}
