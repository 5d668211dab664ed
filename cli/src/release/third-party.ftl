mqsh comes with these libraries, unchanged, in lib/ and brokers/. Each is listed with the licences that its authors declare.
The texts are in licenses/: a folder with what each jar holds, Apache-2.0.txt, and a file for each library that needs more.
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
