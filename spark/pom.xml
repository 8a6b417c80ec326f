<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tensite</groupId>
    <artifactId>tensite</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>
  <artifactId>spark</artifactId>
  <description>Applies a model to the rows of a Spark DataFrame</description>

  <properties>
    <internal>false</internal>
    <jdk.modules>jdk.incubator.vector</jdk.modules>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tensite</groupId>
      <artifactId>launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.tensite</groupId>
      <artifactId>formats</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- These tests need the packaged launcher, so they run in `mvn verify` and not in `mvn test`. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The driver ends before the optimising compiler would pay. The executors keep it. -->
          <argLine>${test.jvm.flags} ${spark.jvm.flags} -Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <environmentVariables>
            <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
          <systemPropertyVariables>
            <tensite.spark.jar>${project.build.directory}/${project.build.finalName}.jar</tensite.spark.jar>
            <tensite.minilm>${project.basedir}/../commands/target/minilm/all-minilm-l6-v2.onnx</tensite.minilm>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
