mqsh comes with these libraries, unchanged, in lib/ and brokers/. Each is listed with the licences that its authors declare.
A licence or notice file that the authors put in a jar is still in it, under META-INF/.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.groupId}:${library.artifactId}:${library.version}
<#if library.url??>
    ${library.url}
</#if>
<#list library.licenses as licence>
    ${licence.name!"Licence"}<#if licence.url??>: ${licence.url}</#if>
</#list>
</#list>
