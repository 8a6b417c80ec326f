package dev.tensite.cpu.simd;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_Object;

import dev.tensite.cpu.kernel.Kernel;
import dev.tensite.cpu.kernel.Template;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link Template} copy of a kernel with the code of its helpers pasted into {@code run}. Vectors are boxed at a
 * call that the compiler does not inline, and whether it does depends on how often, and in which tier, the helper has run.
 * Without calls there is nothing to decide, and a few dozen trips through the loops are enough to warm the kernel.
 *
 * <p>Helpers are the kernel's own methods and the static ones of this package. They may not recurse, switch, catch or read
 * a private field of another class.
 */
final class Inliner {
    private static final String PACKAGE = Inliner.class.getPackageName().replace('.', '/') + '/';

    /** The fields of {@link VectorKernels} that hold the JDK's own classes for each type of vector. */
    private static final Map<String, String> VECTOR_CLASSES =
            Map.of("jdk/incubator/vector/FloatVector", "FLOATS", "jdk/incubator/vector/IntVector", "INTS");

    private final ClassFile files = ClassFile.of(
            ClassFile.DebugElementsOption.DROP_DEBUG,
            ClassFile.LineNumbersOption.DROP_LINE_NUMBERS,
            ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofClassLoading(Inliner.class.getClassLoader())));
    private final Map<String, ClassModel> classes = new HashMap<>();
    private final String template;
    private final @Nullable SerializedLambda function;

    private Inliner(Class<? extends Kernel> template, @Nullable SerializedLambda function) {
        this.template = PACKAGE + template.getSimpleName();
        this.function = function;
    }

    static Kernel kernel(Class<? extends Kernel> template, Object constant) {
        return new Inliner(template, null).instantiate(constant);
    }

    /** The same for a template that calls one function, which has to be a lambda that captures nothing. */
    static Kernel kernel(Class<? extends Kernel> template, Object constant, VectorMath.Function function) {
        try {
            // This is how a serialisable lambda tells which method holds its code.
            Method describe = function.getClass().getDeclaredMethod("writeReplace");
            describe.setAccessible(true);
            return new Inliner(template, (SerializedLambda) describe.invoke(function)).instantiate(constant);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot find the code for " + constant, e);
        }
    }

    private Kernel instantiate(Object constant) {
        byte[] flat = files.transformClass(classOf(template), (type, element) -> {
            if (element instanceof MethodModel method && method.methodName().equalsString("run")) {
                type.withMethodBody(method.methodName(), method.methodType(), ClassFile.ACC_PUBLIC, code -> {
                    paste(code, method, 0);
                    code.return_();
                });
            } else {
                type.with(element);
            }
        });
        return Template.instantiate(MethodHandles.lookup(), flat, constant);
    }

    /** Writes a method's code with its local variables from {@code base} on. It ends with any result on the stack. */
    private void paste(CodeBuilder code, MethodModel method, int base) {
        CodeAttribute body = method.findAttribute(Attributes.code()).orElseThrow();
        Map<Label, Label> labels = new HashMap<>();
        Label end = code.newLabel();
        for (CodeElement element : body) {
            switch (element) {
                case LoadInstruction load -> code.loadLocal(load.typeKind(), base + load.slot());
                case StoreInstruction store -> code.storeLocal(store.typeKind(), base + store.slot());
                case IncrementInstruction step -> code.iinc(base + step.slot(), step.constant());
                case BranchInstruction branch -> code.branch(branch.opcode(), twin(code, labels, branch.target()));
                case LabelTarget target -> code.labelBinding(twin(code, labels, target.label()));
                case ReturnInstruction _ -> code.goto_(end);
                case InvokeInstruction call -> call(code, call, base + body.maxLocals());
                case TableSwitchInstruction _, LookupSwitchInstruction _, ExceptionCatch _ ->
                    throw new IllegalStateException(method.methodName() + " switches or catches, and is in a kernel");
                case Instruction other -> code.with(other);
                default -> {}
            }
        }
        code.labelBinding(end);
    }

    private static Label twin(CodeBuilder code, Map<Label, Label> labels, Label label) {
        return labels.computeIfAbsent(label, _ -> code.newLabel());
    }

    private void call(CodeBuilder code, InvokeInstruction call, int base) {
        String owner = call.owner().asInternalName();
        boolean isStatic = call.opcode() == Opcode.INVOKESTATIC;
        if (function != null && owner.equals(function.getFunctionalInterfaceClass())) {
            storeArguments(code, call, base);
            code.pop();
            paste(
                    code,
                    methodOf(function.getImplClass(), function.getImplMethodName(), function.getImplMethodSignature()),
                    base);
        } else if (isStatic ? owner.startsWith(PACKAGE) : owner.equals(template)) {
            storeArguments(code, call, isStatic ? base : base + 1);
            if (!isStatic) {
                code.astore(base);
            }
            paste(code, methodOf(owner, call.name().stringValue(), call.type().stringValue()), base);
        } else if (!isStatic && VECTOR_CLASSES.containsKey(owner)) {
            storeArguments(code, call, base);
            castExactly(code, call.owner());
            int slot = base;
            for (ClassDesc parameter : call.typeSymbol().parameterList()) {
                code.loadLocal(TypeKind.from(parameter), slot);
                slot += TypeKind.from(parameter).slotSize();
            }
            code.with(call);
        } else {
            code.with(call);
        }
    }

    /** Of a vector that a loop carries, the compiler would know the class only after the JDK's code had run very often. */
    private static void castExactly(CodeBuilder code, ClassEntry type) {
        String field = Objects.requireNonNull(VECTOR_CLASSES.get(type.asInternalName()));
        code.getstatic(ClassDesc.of(VectorKernels.class.getName()), field, CD_Class)
                .swap()
                .invokevirtual(CD_Class, "cast", MethodTypeDesc.of(CD_Object, CD_Object))
                .checkcast(type);
    }

    private static void storeArguments(CodeBuilder code, InvokeInstruction call, int first) {
        List<ClassDesc> parameters = call.typeSymbol().parameterList();
        int slot = first;
        for (ClassDesc parameter : parameters) {
            slot += TypeKind.from(parameter).slotSize();
        }
        for (ClassDesc parameter : parameters.reversed()) {
            slot -= TypeKind.from(parameter).slotSize();
            code.storeLocal(TypeKind.from(parameter), slot);
        }
    }

    private MethodModel methodOf(String owner, String name, String type) {
        for (MethodModel method : classOf(owner).methods()) {
            if (method.methodName().equalsString(name) && method.methodType().equalsString(type)) {
                return method;
            }
        }
        throw new IllegalStateException(owner + " has no method " + name + type);
    }

    private ClassModel classOf(String name) {
        return classes.computeIfAbsent(name, _ -> files.parse(Template.codeOf(name)));
    }
}
