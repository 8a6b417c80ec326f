package dev.tensite.formats.onnx.graph;

import dev.tensite.InvalidModelException;
import dev.tensite.program.Ints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names that one graph or function body defines, inside those of the graph around it. */
final class Names {
    private final @Nullable Names outer;
    private final Map<String, Integer> slots = new HashMap<>();

    Names(@Nullable Names outer) {
        this.outer = outer;
    }

    boolean defines(String name) {
        return slots.containsKey(name);
    }

    void define(String name, int slot) {
        if (name.isEmpty()) {
            throw new InvalidModelException("an input or initialiser of a graph has no name");
        }
        if (slots.put(name, slot) != null) {
            throw new InvalidModelException("\"" + name + "\" is defined twice");
        }
    }

    /** The slot of a name. The empty name stands for an omitted input or output. */
    int find(String name) {
        if (name.isEmpty()) {
            return Step.NONE;
        }
        Integer slot = slots.get(name);
        if (slot != null) {
            return slot;
        }
        if (outer == null) {
            throw new InvalidModelException("\"" + name + "\" is used but no input, initialiser or node defines it");
        }
        return outer.find(name);
    }

    Ints findAll(List<String> names) {
        int[] found = new int[names.size()];
        for (int i = 0; i < found.length; i++) {
            found[i] = find(names.get(i));
        }
        return Ints.of(found);
    }
}
