<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tensite</groupId>
    <artifactId>tensite</artifactId>
    <version>1.0.0-SNAPSHOT</version>
  </parent>
  <artifactId>launcher.cuda</artifactId>
  <description>Adds the CUDA site to every runtime that the launcher starts</description>

  <dependencies>
    <dependency>
      <groupId>dev.tensite</groupId>
      <artifactId>launcher</artifactId>
    </dependency>

    <!-- Each dependency of scope provided is a bundle that this jar carries. Their own dependencies are left out. -->
    <dependency>
      <groupId>dev.tensite</groupId>
      <artifactId>jcuda</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.tensite</groupId>
      <artifactId>provider.cuda</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
