<restrict>
  <deny>
    <mbean>
      <name>org.apache.activemq:*</name>
      <operation>purge</operation>
    </mbean>
  </deny>
</restrict>
