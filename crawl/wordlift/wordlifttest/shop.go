package wordlifttest

// Shop is a small graph with the shapes that make a pull hard: nested values
// with and without IRIs, nodes without types, a cycle, a node with two types,
// a dangling link, an entity without an IRI and text that looks like a query.
const Shop = `{"@context": "https://schema.org", "@graph": [
{"@id": "https://data.example/shop", "@type": ["Store", "Organization"], "name": "Kettle Works", "url": "https://shop.example/",
 "address": {"@type": "PostalAddress", "streetAddress": "4 Mill Lane", "addressCountry": {"@type": "Country", "name": "Wales"}},
 "geo": {"latitude": "52.4", "longitude": "-4.08"},
 "founder": {"@id": "https://data.example/founder", "@type": "Person", "name": "The founder",
  "worksFor": {"@id": "https://data.example/shop"},
  "knows": {"@id": "https://data.example/smith", "@type": "Person", "name": "The smith", "knows": {"@id": "https://data.example/founder"}}}},
{"@id": "https://data.example/kettle", "@type": "Product", "name": "Copper kettle", "url": "https://shop.example/kettle",
 "description": "Holds two litres: \"enough\" }){ for six.", "sameAs": {"@id": "https://wiki.example/Kettle"},
 "manufacturer": {"@id": "https://data.example/shop"},
 "brand": {"@id": "https://data.example/brand", "name": "Whistler"},
 "offers": [
  {"@id": "https://data.example/kettle/offer", "@type": "Offer", "price": "89.00", "priceCurrency": "GBP",
   "availability": {"@id": "http://schema.org/InStock"},
   "shippingDetails": {"@type": "OfferShippingDetails", "shippingRate": {"@type": "MonetaryAmount", "value": 4}}},
  {"@type": "Offer", "price": "60.00", "name": "Note: seconds"}]},
{"@id": "https://data.example/pot", "@type": "Product", "name": "Tea pot", "isRelatedTo": {"@id": "https://data.example/kettle"}},
{"@id": "https://data.example/tray", "@type": "Product", "name": "Oak tray", "description": "", "isRelatedTo": {"@id": "https://data.example/gone"}},
{"@id": "https://data.example/care", "@type": "BlogPosting", "headline": "Caring for copper", "datePublished": "2026-03-01",
 "articleBody": "Polish a copper kettle with lemon and salt.", "author": "The editors",
 "about": {"@id": "https://data.example/kettle"}, "mentions": [{"@id": "https://data.example/pot"}, {"@id": "https://data.example/tray"}]},
{"@id": "https://data.example/news", "@type": "Article", "headline": "Spring hours", "publisher": {"@id": "https://data.example/shop"}},
{"@id": "https://data.example/faq", "@type": "FAQPage", "name": "Questions", "mainEntity": [
 {"@type": "Question", "name": "Do you ship abroad?", "acceptedAnswer": {"@type": "Answer", "text": "To Ireland only."}},
 {"@type": "Question", "name": "Do you mend kettles?", "acceptedAnswer": {"@type": "Answer", "text": "On Fridays."}}]},
{"@type": "Event", "name": "Open day", "location": {"@id": "https://data.example/shop"}}
]}`
