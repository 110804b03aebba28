<?xml version="1.0" encoding="UTF-8"?>
<unload unload_date="2026-03-09 08:20:00">
  <sn_aia_execution_plan action="INSERT_OR_UPDATE">
    <agent display_value="Account agent">e70275c91cbdf9cb8bd394adb99feaa4</agent>
    <context/>
    <conversation display_value="">8240aab173b443c59eb712b7a3d92160</conversation>
    <objective>I'm locked out of my account. The ticket is INC0010104.</objective>
    <related_task_record/>
    <related_task_table/>
    <run_type>chat</run_type>
    <state>completed</state>
    <state_reason/>
    <sys_created_on>2026-03-09 08:14:00</sys_created_on>
    <sys_id>194888a3eea06739b78d349d4d1052bb</sys_id>
    <team display_value=""/>
    <usecase display_value=""/>
  </sn_aia_execution_plan>
  <sn_aia_execution_task action="INSERT_OR_UPDATE">
    <description>Account agent</description>
    <execution_plan display_value="Created 2026-03-09 08:14:00">194888a3eea06739b78d349d4d1052bb</execution_plan>
    <metadata>{"agentDetails": {"name": "Account agent", "role": "Unlocks accounts", "background": "Check that the incident is about a locked account, then send its caller a reset link. Never ask for a password.", "sys_id": "e70275c91cbdf9cb8bd394adb99feaa4"}, "task": "Help the caller of INC0010104 to sign in."}</metadata>
    <order>100</order>
    <output>{"result": "I've sent a reset link to the phone number on your profile. It works for 15 minutes. INC0010104 stays open until you have signed in."}</output>
    <parent display_value=""/>
    <status>success</status>
    <sys_created_on>2026-03-09 08:14:02</sys_created_on>
    <sys_id>161fafa70814b2658664ce740b5123d6</sys_id>
    <type>agent</type>
  </sn_aia_execution_task>
  <sn_aia_execution_task action="INSERT_OR_UPDATE">
    <description>Get incident</description>
    <execution_plan display_value="Created 2026-03-09 08:14:00">194888a3eea06739b78d349d4d1052bb</execution_plan>
    <metadata>{"type": "tool", "id": "d51a36b8549f144da08f2c95cac2350b", "name": "Get incident", "inputs": {"number": "INC0010104"}}</metadata>
    <order>100</order>
    <output>{"result": "{\"Output Fields\": {\"number\": \"INC0010104\", \"short_description\": \"Account locked after five failed sign-ins\", \"caller\": \"example.user\", \"state\": \"New\"}}"}</output>
    <parent display_value="Created 2026-03-09 08:14:02">161fafa70814b2658664ce740b5123d6</parent>
    <status>success</status>
    <sys_created_on>2026-03-09 08:14:10</sys_created_on>
    <sys_id>31f4c96cbff4542829381441715a4074</sys_id>
    <type>tool</type>
  </sn_aia_execution_task>
  <sn_aia_execution_task action="INSERT_OR_UPDATE">
    <description>Send reset link</description>
    <execution_plan display_value="Created 2026-03-09 08:14:00">194888a3eea06739b78d349d4d1052bb</execution_plan>
    <metadata>{"type": "tool", "id": "36d5ccb649dad1e9286172ecc40c80c8", "name": "Send reset link", "inputs": {"user_name": "example.user"}}</metadata>
    <order>200</order>
    <output>{"result": "{\"Output Fields\": {\"success\": \"true\", \"valid_minutes\": \"15\"}}"}</output>
    <parent display_value="Created 2026-03-09 08:14:02">161fafa70814b2658664ce740b5123d6</parent>
    <status>success</status>
    <sys_created_on>2026-03-09 08:14:18</sys_created_on>
    <sys_id>eb40132850724bc3887e312c329ff1db</sys_id>
    <type>tool</type>
  </sn_aia_execution_task>
  <sn_aia_message action="INSERT_OR_UPDATE">
    <execution_plan display_value="Created 2026-03-09 08:14:00">194888a3eea06739b78d349d4d1052bb</execution_plan>
    <message>I'm locked out of my account. The ticket is INC0010104.</message>
    <message_sequence>1</message_sequence>
    <role>user</role>
    <sys_created_on>2026-03-09 08:14:00</sys_created_on>
    <sys_id>5203c65750854dfcd6d81b4496faf13e</sys_id>
    <type/>
  </sn_aia_message>
  <sn_aia_message action="INSERT_OR_UPDATE">
    <execution_plan display_value="Created 2026-03-09 08:14:00">194888a3eea06739b78d349d4d1052bb</execution_plan>
    <message>I've sent a reset link to the phone number on your profile. It works for 15 minutes. INC0010104 stays open until you have signed in.</message>
    <message_sequence>2</message_sequence>
    <role>agent</role>
    <sys_created_on>2026-03-09 08:14:25</sys_created_on>
    <sys_id>fa220376ab53cb7a496d8b88372e525e</sys_id>
    <type/>
  </sn_aia_message>
  <sn_aia_agent action="INSERT_OR_UPDATE">
    <instructions>Check that the incident is about a locked account, then send its caller a reset link. Never ask for a password.</instructions>
    <name>Account agent</name>
    <sys_created_on>2026-02-16 10:00:00</sys_created_on>
    <sys_id>e70275c91cbdf9cb8bd394adb99feaa4</sys_id>
  </sn_aia_agent>
  <sn_aia_agent_tool_m2m action="INSERT_OR_UPDATE">
    <active>true</active>
    <agent display_value="Account agent">e70275c91cbdf9cb8bd394adb99feaa4</agent>
    <description>Reads one incident by its number.</description>
    <execution_mode>autopilot</execution_mode>
    <inputs>[]</inputs>
    <name>Get incident</name>
    <sys_created_on>2026-02-16 10:00:00</sys_created_on>
    <sys_id>d51a36b8549f144da08f2c95cac2350b</sys_id>
    <tool display_value="Get incident">c905a1c04034d2be7f77331be94ee6c1</tool>
  </sn_aia_agent_tool_m2m>
  <sn_aia_tool action="INSERT_OR_UPDATE">
    <description>Reads one incident by its number.</description>
    <input_schema>[{"name": "number", "description": "The incident number", "mandatory": true}]</input_schema>
    <name>Get incident</name>
    <sys_created_on>2026-02-16 10:00:00</sys_created_on>
    <sys_id>c905a1c04034d2be7f77331be94ee6c1</sys_id>
  </sn_aia_tool>
  <sn_aia_agent_tool_m2m action="INSERT_OR_UPDATE">
    <active>true</active>
    <agent display_value="Account agent">e70275c91cbdf9cb8bd394adb99feaa4</agent>
    <description>Sends a password reset link to a user's phone.</description>
    <execution_mode>copilot</execution_mode>
    <inputs>[]</inputs>
    <name>Send reset link</name>
    <sys_created_on>2026-02-16 10:00:00</sys_created_on>
    <sys_id>36d5ccb649dad1e9286172ecc40c80c8</sys_id>
    <tool display_value="Send reset link">9ef0af55c923144d62f71d6ff69892df</tool>
  </sn_aia_agent_tool_m2m>
  <sn_aia_tool action="INSERT_OR_UPDATE">
    <description>Sends a password reset link to a user's phone.</description>
    <input_schema>[{"name": "user_name", "description": "The user's login", "mandatory": true}]</input_schema>
    <name>Send reset link</name>
    <sys_created_on>2026-02-16 10:00:00</sys_created_on>
    <sys_id>9ef0af55c923144d62f71d6ff69892df</sys_id>
  </sn_aia_tool>
</unload>
