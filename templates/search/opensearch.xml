<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>{{ collection.name|truncatechars:16 }}</ShortName>
  <Description>Search {{ collection }} with Termgrove</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" method="get" template="{{ address }}?q={searchTerms}"/>
</OpenSearchDescription>
