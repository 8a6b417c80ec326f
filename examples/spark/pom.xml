<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tensite</groupId>
    <artifactId>tensite</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>examples.spark</artifactId>
  <description>A recipe: a Spark job</description>

  <properties>
    <jdk.modules>jdk.incubator.vector</jdk.modules>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tensite</groupId>
      <artifactId>spark</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tensite</groupId>
      <artifactId>examples</artifactId>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-simple</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>class-path-for-the-run-script</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/class-path</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The recipe needs the packaged launcher, so it runs in `mvn verify` and not in `mvn test`. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The job ends before the optimising compiler would pay. -->
          <argLine>${test.jvm.flags} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
          <systemPropertyVariables>
            <tensite.checkout>${project.basedir}/../..</tensite.checkout>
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
