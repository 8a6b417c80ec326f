<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tensite</groupId>
    <artifactId>tensite</artifactId>
    <version>1.0.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>examples.component</artifactId>
  <description>A recipe: a Declarative Services component that uses the runtime</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tensite</groupId>
      <artifactId>runtime.api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
