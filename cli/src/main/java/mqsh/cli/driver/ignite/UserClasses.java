package mqsh.cli.driver.ignite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import mqsh.cli.driver.DriverOption;
import mqsh.cli.driver.DriverOptions;
import mqsh.cli.error.Causes;
import mqsh.cli.error.NotFoundException;
import mqsh.cli.error.UsageException;
import mqsh.cli.support.JarFiles;
import mqsh.cli.support.Json;
import org.apache.ignite.internal.util.GridUnsafe;

/** Topics and payloads of the user's own classes, from {@code --jar}. */
final class UserClasses {
    /** A mapper that reads and writes fields and ignores methods, as Ignite does. It is built on first use. */
    private static final class Lazy {
        static final ObjectMapper FIELDS = Json.mapper()
                .copy()
                .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
                .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .registerModule(new SimpleModule().setDeserializerModifier(new WithoutConstructors()));
    }

    /** Creates objects without a constructor where a class has no usable one, as Ignite does. */
    private static final class WithoutConstructors extends BeanDeserializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public BeanDeserializerBuilder updateBuilder(
                DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
            ValueInstantiator usual = builder.getValueInstantiator();
            if (!usual.canCreateUsingDefault()
                    && !usual.canCreateFromObjectWith()
                    && bean.getType().isConcrete()) {
                builder.setValueInstantiator(new Allocation(bean.getBeanClass()));
            }
            return builder;
        }
    }

    private static final class Allocation extends ValueInstantiator.Base {
        private static final long serialVersionUID = 1;

        Allocation(Class<?> type) {
            super(type);
        }

        @Override
        public boolean canCreateUsingDefault() {
            return true;
        }

        @Override
        public Object createUsingDefault(DeserializationContext context) throws IOException {
            try {
                return GridUnsafe.allocateInstance(getValueClass());
            } catch (InstantiationException e) {
                throw new IOException(e);
            }
        }
    }

    private final List<Path> jars;
    private final ClassLoader loader;

    UserClasses(List<Path> jars) {
        this.jars = jars;
        ClassLoader own = UserClasses.class.getClassLoader();
        this.loader = jars.isEmpty() ? own : JarFiles.loader(jars, own);
    }

    List<Path> jars() {
        return jars;
    }

    ClassLoader loader() {
        return loader;
    }

    /** The name itself, or with {@code --topic-enum} the constant of that name. */
    Object topic(String name, DriverOptions options) {
        Optional<String> given =
                options.value(DriverOption.TOPIC_ENUM).or(() -> options.value(DriverOption.LISTENING_TOPIC_ENUM));
        if (given.isEmpty()) {
            return name;
        }
        Object[] constants = named(given.get()).getEnumConstants();
        if (constants == null) {
            throw new UsageException("--topic-enum takes an enum, and " + given.get() + " is none");
        }
        List<String> names = Stream.of(constants)
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
        if (!names.contains(name)) {
            throw new NotFoundException(
                    given.get() + " has no constant '" + name + "'. It has " + String.join(", ", names));
        }
        return constants[names.indexOf(name)];
    }

    Object payload(byte[] json, String className) {
        try {
            Object payload = Lazy.FIELDS.readValue(json, named(className));
            if (payload == null) {
                throw new UsageException("Ignite sends no null");
            }
            return payload;
        } catch (IOException e) {
            throw new UsageException("the body is not the JSON form of a " + className + ": "
                    + (e instanceof JsonProcessingException bad ? bad.getOriginalMessage() : Causes.reason(e)));
        }
    }

    static byte[] json(Object payload) {
        try {
            return Lazy.FIELDS.writeValueAsBytes(payload);
        } catch (JsonProcessingException hasNoJsonForm) {
            return payload.toString().getBytes(UTF_8);
        }
    }

    /** A nested class may be written with a dot, as in source. */
    private Class<?> named(String name) {
        for (String tried = name; ; tried = tried.replaceFirst("\\.([^.]*)$", "\\$$1")) {
            try {
                return Class.forName(tried, false, loader);
            } catch (ClassNotFoundException e) {
                if (!tried.contains(".")) {
                    throw new UsageException("no --jar brings the class " + name + ". Write it with its package");
                }
            } catch (LinkageError e) {
                throw new UsageException("cannot load " + name + ": " + e + ". Give what it needs with --jar too");
            }
        }
    }
}
