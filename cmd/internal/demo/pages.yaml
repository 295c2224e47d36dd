# The home page and the glossary are marked up well. Products mostly are. Guides
# give their author as a bare name. Gardens and the help page have no markup of
# their own, and no page's markup has the links that its prose has.
- path: /
  template: home
  title: Harrow Lane Tea
  summary: A small tea merchant that buys loose leaf straight from five gardens.

- path: /teas/first-frost-green
  template: product
  title: First Frost Green
  price: "9.50"
  summary: A steamed spring leaf that tastes of sweet peas and sea air, with no bitterness in the cup.
  body: |
    <p>It is picked in April at <a href="/gardens/heron-terrace">Heron Terrace</a> and steamed within the hour.</p>
    <p>Boiling water scalds it, as our notes on <a href="/guides/water-temperature">water temperature</a> explain.</p>
- path: /teas/copper-kettle-breakfast
  template: product
  title: Copper Kettle Breakfast
  price: "6.00"
  summary: A malty, brisk black blend that stands up to milk and to a buttered crumpet.
  body: |
    <p>Most of the blend is <a href="/glossary/second-flush">second flush</a> leaf from the lowland fields of <a href="/gardens/red-ford-estate">Red Ford Estate</a>.</p>
- path: /teas/cloud-ladder-oolong
  template: product
  title: Cloud Ladder Oolong
  price: "14.00"
  summary: Tightly rolled mountain leaf that opens into lilac, butter and ripe pear over six infusions.
  body: |
    <p>The makers at <a href="/gardens/cloud-ladder-farm">the highest farm we buy from</a> stop its <a href="/glossary/oxidation">oxidation</a> at about a quarter.</p>
    <p>It shows best in a <a href="/teaware/porcelain-gaiwan">small lidded bowl</a>, refilled many times over.</p>
- path: /teas/pine-smoke-souchong
  template: product
  title: Pine Smoke Souchong
  price: "8.25"
  fault: no offer
  summary: Large black leaves dried over smouldering pinewood, with a taste of campfire and dried longan.
  body: |
    <p>Its scent travels, so keep it apart from other leaf when you <a href="/guides/storing-tea">store your tea</a> at home.</p>
- path: /teas/silver-down-white
  template: product
  title: Silver Down White
  price: "16.50"
  fault: no offer
  summary: Downy unopened buds, dried in the sun, that give a pale liquor like melon and fresh hay.
  body: |
    <p>Nothing is done to the buds but a long <a href="/glossary/withering">withering</a> on bamboo trays at <a href="/gardens/two-wells-garden">Two Wells Garden</a>.</p>
- path: /teas/cellar-cake-puer
  template: product
  title: Cellar Cake Puer
  price: "22.00"
  fault: old brand id
  summary: A pressed cake aged for eight years, earthy and smooth, with a finish of dates and wet stone.
  body: |
    <p>The leaf comes from the tall wild trees of <a href="/gardens/old-mule-road">Old Mule Road</a>, and suits an <a href="/teaware/clay-teapot">unglazed pot</a> very well.</p>
- path: /teaware/porcelain-gaiwan
  template: product
  title: Porcelain Gaiwan
  price: "18.00"
  fault: old brand id
  summary: A thin white bowl with a lid and saucer, holding 110 ml, for short repeated steeps.
  body: |
    <p>If you have never poured from one, our <a href="/guides/gongfu-brewing">guide to brewing in small pots</a> shows the grip.</p>
- path: /teaware/clay-teapot
  template: product
  title: Unglazed Clay Teapot
  price: "45.00"
  summary: A hand-thrown pot of porous red clay that slowly takes on the character of one kind of tea.
  body: |
    <p>Rinse it with hot water only. It rounds off the <a href="/glossary/astringency">astringency</a> of young, strong leaf.</p>

- path: /guides/water-temperature
  template: guide
  title: How Hot Should the Water Be
  byline: The Tasting Room
  date: "2026-02-09"
  summary: Delicate leaf wants water well off the boil, while dark and aged leaf needs all the heat a kettle has.
  body: |
    <p>Use 70 degrees for <a href="/teas/first-frost-green">our steamed green</a> and a rolling boil for <a href="/teas/copper-kettle-breakfast">the breakfast blend</a>.</p>
    <h2>Why does green tea turn bitter in boiling water?</h2>
    <p>Heat draws out catechins faster than the amino acids that balance them, so the cup tastes harsh and drying.</p>
- path: /guides/storing-tea
  template: guide
  title: Keeping Loose Leaf Fresh
  byline: The Tasting Room
  date: "2026-03-16"
  fault: trailing comma
  summary: Light, air, damp and strong smells all stale dry leaf, and an opaque airtight tin keeps out all four.
  body: |
    <p>The exception is <a href="/teas/cellar-cake-puer">a pressed cake</a>, which needs a little air to go on ageing.</p>
- path: /guides/gongfu-brewing
  template: guide
  title: Brewing in Small Pots
  byline: The Tasting Room
  date: "2026-04-20"
  fault: trailing comma
  summary: Plenty of leaf, little water and steeps of a few seconds let one spoonful change from cup to cup.
  body: |
    <p>Start with five grams of <a href="/teas/cloud-ladder-oolong">rolled oolong</a> and add ten seconds to each round.</p>
- path: /guides/cold-brew
  template: guide
  title: Cold Brewing Overnight
  byline: The Tasting Room
  date: "2026-06-01"
  fault: misspelt date
  summary: Eight hours in the fridge gives a sweet, clear drink for summer, with less caffeine than a hot cup.
  body: |
    <p>Cold water leaves most of the <a href="/glossary/astringency">drying feel</a> in the leaf, which flatters <a href="/teas/silver-down-white">white buds</a> above all.</p>
- path: /guides/tasting
  template: guide
  title: Tasting Like a Buyer
  byline: The Tasting Room
  date: "2026-08-24"
  summary: Smell the wet leaf first, slurp from a spoon, and compare three cups side by side rather than one alone.
  body: |
    <p>Set a <a href="/glossary/first-flush">first flush</a> beside a later picking from the same field, and the season becomes plain.</p>

- path: /gardens/heron-terrace
  template: garden
  title: Heron Terrace
  summary: Four hectares of shaded bushes above a river mouth, where morning fog slows the spring growth.
  body: |
    <p>The family who farm it cover the rows for ten days before the <a href="/glossary/first-flush">earliest picking</a> of the year.</p>
- path: /gardens/red-ford-estate
  template: garden
  title: Red Ford Estate
  summary: A workers' cooperative on a hot flood plain, whose iron-rich soil gives strong, coppery leaf.
  body: |
    <p>Its factory rolls hard and allows full <a href="/glossary/oxidation">oxidation</a> in long tiled troughs.</p>
- path: /gardens/cloud-ladder-farm
  template: garden
  title: Cloud Ladder Farm
  summary: Steep stone steps of tea at 1,600 metres, harvested by hand only twice a year.
  body: |
    <p>Each batch is tossed in baskets through the night to bruise the edges after <a href="/glossary/withering">withering</a> outdoors.</p>
- path: /gardens/two-wells-garden
  template: garden
  title: Two Wells Garden
  summary: A walled coastal plot of broad-leaved bushes, grown for their fat and silvery buds.
  body: |
    <p>In a wet spring it makes no <a href="/teas/silver-down-white">white tea</a> at all, since the buds must dry under open sky.</p>
- path: /gardens/old-mule-road
  template: garden
  title: Old Mule Road
  summary: A forest of untended tea trees along a disused caravan track, picked from ladders.
  body: |
    <p>Villagers press the sun-dried leaf under stones to make the <a href="/teas/cellar-cake-puer">cakes that we age</a> in our cellar.</p>

- path: /glossary
  template: glossary
  title: Tea Words
  summary: Short definitions of the trade terms that growers and buyers use.
  body: |
    <p>Two words name seasons: <a href="/glossary/first-flush">first flush</a> and <a href="/glossary/second-flush">second flush</a>.</p>
    <p>Two name steps in the factory: <a href="/glossary/withering">withering</a> and <a href="/glossary/oxidation">oxidation</a>.</p>
    <p>One names a feeling in the mouth: <a href="/glossary/astringency">astringency</a>.</p>
- {path: /glossary/first-flush, template: term, title: First Flush, summary: "The earliest harvest after winter, light in body and high in fragrance."}
- {path: /glossary/second-flush, template: term, title: Second Flush, summary: "The early summer harvest, fuller and fruitier than the one before it."}
- {path: /glossary/withering, template: term, title: Withering, summary: "Letting picked leaves wilt for hours, so that they lose water and turn limp."}
- {path: /glossary/oxidation, template: term, title: Oxidation, summary: "The browning of bruised leaves in air, which makes green leaf into black tea."}
- {path: /glossary/astringency, template: term, title: Astringency, summary: "The dry, puckering feel that tannins leave on the tongue and gums."}

- path: /help
  template: help
  title: Frequently Asked Questions
  summary: Answers on delivery, returns, caffeine and packaging for people who order from the shop.
  body: |
    <h2>How long does delivery take?</h2>
    <p>Parcels leave on the next working day and arrive within three days anywhere in the country.</p>
    <h2>Can I return an opened pouch?</h2>
    <p>Yes. Send back what is left within thirty days and we refund the whole price.</p>
    <h2>Which tea has the least caffeine?</h2>
    <p>Any leaf brewed cold has about half the caffeine that it gives to hot water.</p>
    <h2>Are your pouches compostable?</h2>
    <p>They are made of wood pulp film and break down in a garden heap within six months.</p>
